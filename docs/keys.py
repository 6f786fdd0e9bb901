"""Writes the page of keys from the schema: selvedge schema | python docs/keys.py > docs/keys.md"""

import json
import sys
from typing import Any

Schema = dict[str, Any]

HEAD = """# Keys

Every key of a [scene](scenes.md). This page is made from `selvedge schema`, and that from the declarations in `src/description`.
A bare number is SI, and any quantity may be text with a [unit](scenes.md#units).
"""
# These have a table of their own, which the tables that share their keys refer to.
SHARED = {"Selection": "a selection", "FlatShape": "a flat shape", "Figure": "a figure"}
OF_SHAPE = {"Boundary", "Location"}
# The tables that stand under several keys, or beside others under one, are headed by their kind.
TITLES = {
    "Selection": "Selection",
    "FlatShape": "Flat shape",
    "Figure": "Figure",
    "Revolution": "Surface of revolution",
    "Tube": "Tube",
    "ListedMesh": "Listed mesh",
    "Ball": "Sphere",
    "Bar": "Bar",
    "Circle": "Circle",
    "CurvedCorner": "Curved corner",
    "Member": "Member",
    "Force": "Force",
    "Card": "Card",
}

root: Schema = json.load(sys.stdin)
paths = {"": ""}


def title(name: str) -> str:
    return TITLES.get(name) or (f"`{paths[name]}`" if name else "Top level")


def link(name: str, words: str) -> str:
    anchor = "".join(letter for letter in title(name).lower().replace(" ", "-") if letter not in "`.")
    return f"[{words}](#{anchor})"


def kind(schema: Schema, path: str) -> str:
    """What a value is, in words. A table that it refers to is noted, to be written later."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        paths.setdefault(name, path)
        return link(name, TITLES.get(name, "table").lower())
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(kind(choice, path) for choice in schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f'`"{word}"`' for word in schema["enum"])
    if "items" in schema:
        return f"{schema.get('minItems', 'list')} × {kind(schema['items'], path)}".replace("list ×", "list of")
    if schema.get("type") == "object":
        inner = schema.get("additionalProperties", {})
        return f"table of names, each a {kind(inner, path)}" if "$ref" in inner else "table of names"
    if "title" in schema:
        return str(schema["title"]).partition(" ")[2].replace("pure ", "")
    types = schema.get("type", "")
    return {"string": "text", "boolean": "true or false"}.get(
        first := types if isinstance(types, str) else types[0], first
    )


def table(name: str) -> str:
    schema = root["$defs"][name] if name else root
    rivals = [[choice["required"][0] for choice in group["oneOf"]] for group in schema.get("allOf", [])]
    groups = {key.get("$comment") for key in schema["properties"].values()}
    shared = [group for group in SHARED if group in groups and group != name]
    hidden = {*shared, *(OF_SHAPE if "FlatShape" in shared else ())}
    rows = {key: value for key, value in schema["properties"].items() if value.get("$comment") not in hidden}
    sentences = [schema["description"]]
    for group in shared:
        paths.setdefault(group, paths[name])
        sentences.append(f"It takes the keys of {link(group, SHARED[group])}.")
    for keys in (keys for keys in rivals if keys[0] in rows):
        sentences.append(f"It has exactly one of {', '.join(f'`{key}`' for key in keys)}.")
    lines = [
        f"\n## {title(name)}\n\n{' '.join(sentences)}\n\n| key | is | default | meaning |\n| --- | --- | --- | --- |"
    ]
    for key, value in rows.items():
        # A table's default is that of each of its keys.
        shown = value.get("default", "") not in ("", []) and not isinstance(value["default"], dict)
        default = f"`{json.dumps(value['default'])}`" if shown else ""
        needed = "required" if key in schema.get("required", []) else default
        lines.append(
            f"| `{key}` | {kind(value, f'{paths[name]}.{key}'.lstrip('.'))} | {needed} | {value['description']} |"
        )
    return "\n".join(lines) + "\n"


def tables(name: str) -> str:
    """A table, and after it those that it is the first to refer to."""
    known = len(paths)
    text = table(name)
    return text + "".join(tables(inner) for inner in list(paths)[known:])


print(HEAD + tables(""), end="")
