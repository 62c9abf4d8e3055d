"""The commands that make a library for each system."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from workbench.exporting.native.targets import WEB, Target

# A DLL is linked straight to Windows' own C library. MinGW's runtime would take minutes to build,
# and would bring other sines and cosines than those that the workbench uses on Windows.
_WINDOWS_IMPORTS = {
    "ucrtbase": """acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1
        fabs floor fma fmax fmin fmod hypot ldexp log log10 log1p log2 nearbyint pow rint round sin
        sinh sqrt tan tanh trunc _wfopen calloc fclose ferror fread free fseek ftell malloc memchr
        memcmp memcpy memmove memset strchr strcmp strcpy strlen strncmp strspn""",
    "kernel32": "MultiByteToWideChar",
    "ntdll": "__chkstk",
}


class Command(NamedTuple):
    arguments: Sequence[str]  # of `zig`
    outputs: Sequence[str]
    texts: Mapping[str, str] = {}  # the source files that it reads, by name


def _compiling(source: str, target: Target, *options: str) -> Command:
    output = f"{PurePosixPath(source).stem}-{target.triple}.o"
    options += ("-fPIC",) * (target != WEB)
    return Command(["cc", "-target", target.triple, "-c", *options, source, "-o", output], [output])


def from_bitcode(source: str, target: Target) -> Command:
    """Only machine code is made. Optimising again could change the results' last bit."""
    options = ["-O3", "-Xclang", "-disable-llvm-passes", "-w"]
    return _compiling(source, target, *options, *["-mcpu=x86_64_v3"] * target.needs_avx2)


def from_c(names: Sequence[str], texts: Mapping[str, str], target: Target) -> Command:
    """For any processor of the family, so that an old one gets a message and does not crash."""
    source = f"library_{target.system}.c"
    options = ["-std=c11", "-O2", "-g0", "-fvisibility=hidden", "-ffp-contract=off"]
    options += ["-DNEEDS_AVX2"] * target.needs_avx2
    whole = "".join(f'#include "{name}"\n' for name in names)
    return _compiling(source, target, *options)._replace(texts={**texts, source: whole})


def system_imports(target: Target) -> list[Command]:
    machine = "i386:x86-64" if target.processor == "x86_64" else "arm64"
    return [
        Command(
            ["dlltool", "-m", machine, "-d", f"{dll}.def", "-l", f"{dll}-{target.processor}.lib"],
            [f"{dll}-{target.processor}.lib"],
            {f"{dll}.def": "\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *functions.split(), ""])},
        )
        for dll, functions in _WINDOWS_IMPORTS.items()
        if target.system == "windows"
    ]


def linking(inputs: Sequence[str], name: str, target: Target, exported: str = "") -> Command:
    """Its outputs are the library and, on Windows, the `.lib` that a user's linker takes."""
    output = f"{target.triple}/{name}"
    imports = str(PurePosixPath(output).with_suffix(".lib"))
    web_exports = ",".join(f"--export={each}" for each in ("malloc", "free", exported) if each)
    options = {
        "linux": ["-shared", "-lm", f"-Wl,-soname,{name},-z,defs"],
        "windows": ["-shared", "-nostdlib", f"-Wl,--out-implib,{imports}"],
        "macos": ["-shared", f"-Wl,-install_name,@rpath/{name},-dead_strip"],
        "web": ["-mexec-model=reactor", "-rdynamic", f"-Wl,{web_exports},-z,stack-size=1048576"],
    }[target.system]
    arguments = ["cc", "-target", target.triple, "-O2", "-s", *inputs, *options, "-o", output]
    return Command(arguments, [output, imports] if target.system == "windows" else [output])
