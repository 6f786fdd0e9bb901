"""Imports run one way: from layer to layer, and from file to file."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
LAYERS = [
    ["units", "numerics"],
    ["document", "geometry"],
    ["schema"],
    ["material"],
    ["description"],
    ["element"],
    ["discretization"],
    ["state"],
    ["forces"],
    ["results"],
    ["solve"],
    ["lab", "study"],
    ["io"],
    ["internals", "play"],
    ["cli"],
    ["python"],
]
SOLVE = [
    ["tuning"],
    ["continuation"],
    ["error"],
    ["preparing", "statics", "dynamics", "adapting"],
    ["stepping"],
    ["running"],
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def module_of(path):
    parts = path.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(path):
    """Without its comments and its unit tests."""
    return re.sub(r"//.*", "", path.read_text()).split("#[cfg(test)]\nmod tests {")[0]


def leaves(tree):
    """The paths that a `use` names, as lists."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        items = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree[: group.start()] + ",".join(items) + tree[group.end() :]
    return [[part for part in item.split()[0].split("::") if part != "self"] for item in tree.split(",")]


FILES = {module_of(path): code_of(path) for path in SOURCE.rglob("*.rs") if not {"main", "tests"} & {*module_of(path)}}
USE = re.compile(r"^(pub(?:\([\w :]+\))? )?use ([^;]+);", re.MULTILINE)


def definer(module, path):
    """The module that defines what `path` names in `module`, if that is of this crate."""
    if not path:
        return module
    first, *rest = path
    if first == "crate":
        return definer((), rest)
    if first == "super":
        return definer(module[:-1], rest)
    if (*module, first) in FILES:
        return definer((*module, first), rest)
    for _, tree in USE.findall(FILES[module]):
        for leaf in leaves(tree):
            if leaf[-1] == first and len(leaf) > 1:
                return definer(module, leaf + rest) if is_own(module, leaf) else None
    return module


def is_own(module, path):
    return path[0] in ("crate", "super") or (*module, path[0]) in FILES


def imports(module):
    """A `pub use` that only passes a name on is no import."""
    code = FILES[module]
    words = set(re.findall(r"\w+", USE.sub("", code)))
    paths = [leaf for public, tree in USE.findall(code) for leaf in leaves(tree) if not public or leaf[-1] in words]
    names = {path[-1]: path for path in paths}
    for inline in re.findall(r"\b[a-z_]+(?:::\w+)+", USE.sub("", code)):
        first, *rest = inline.split("::")
        paths.append(names.get(first, [first]) + rest)
    return {definer(module, path) for path in paths if is_own(module, path)} - {module, None}


IMPORTS = {module: imports(module) for module in FILES}


def test_the_checker_follows_a_name_to_its_file():
    assert ("numerics", "newton", "minimizer") in IMPORTS[("solve", "continuation", "driver")]


def test_no_files_import_each_other_in_a_circle():
    TopologicalSorter(IMPORTS).prepare()


def test_a_part_of_the_solve_imports_only_from_the_parts_before_it():
    level = {name: level for level, names in enumerate(SOLVE) for name in names}
    edges = [(a, b) for a in IMPORTS for b in IMPORTS[a] if a[:1] == b[:1] == ("solve",) and len(a) > 1 < len(b)]
    upward = [f"{'::'.join(a)} to {'::'.join(b)}" for a, b in edges if a[1] != b[1] and level[b[1]] >= level[a[1]]]
    assert sorted(upward) == []


def test_a_module_imports_only_from_the_layers_below_it():
    edges = [(a, b) for a in IMPORTS for b in IMPORTS[a] if a and b and a[0] not in ("cli", b[0])]
    upward = [f"{'::'.join(a)} to {'::'.join(b)}" for a, b in edges if LEVEL[b[0]] >= LEVEL[a[0]]]
    assert sorted(upward) == []
