"""Every file of the site, by its path. A folder of code is named by its content, so no cache can mix two releases."""

import hashlib
import html
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template

from engine import Message
from lab import address
from lab.player.assets import assets as player_assets
from lab.presentation import LANGUAGES
from lab.site.contents import Contents
from lab.site.paths import path

from . import fetching
from .openings import openings
from .runtime import HERE, ROOT, Files, Runtime

_OTHER_HOSTS_OF_THE_PLAYER = ("streamlit.js", "report.js", "still.js")
_NOT_PRELOADED = ("plotly.min.js", "worker.js", "temml.js")
# The Share dialog's form knows nothing of Streamlit.
_LINK_FORM = (ROOT / "ui/static/link.js", ROOT / "ui/styles/sharing.css")


def files_of(runtime: Runtime, temml: bytes, contents: Contents, lessons: Path | None) -> Files:
    recorded = list(openings(contents, lessons))
    own = _assets(fetching.npm_files(temml)) | {"own.zip": runtime.own}
    own |= {name: content for opening in recorded for name, content in opening.files.items()}
    assets, python = _named("assets", own), _named("python", runtime.pyodide)
    about = {
        "python": f"{python}/",
        "own": f"{assets}/own.zip",
        "pages": address.PAGES,
        "languages": list(LANGUAGES),
        "openings": [one.entry | {"file": f"{assets}/{one.entry['file']}"} for one in recorded],
        "words": {name: _in_every_language(f"site.{name}") for name in ("starting", "failed", "fault")},
    }
    modules = [name for name in own if name.endswith(".js") and name not in _NOT_PRELOADED]
    files = {f"{path(page)}index.html": _page(page, assets, modules, about) for page in address.PAGES}
    files |= {f"{assets}/{name}": content for name, content in own.items()}
    files |= {f"{python}/{name}": content for name, content in runtime.pyodide.items()}
    return files | {".nojekyll": b"", "licences.txt": _licences()}


def _assets(temml: Files) -> Files:
    files = {
        name: content for name, content in player_assets().items() if name not in _OTHER_HOSTS_OF_THE_PLAYER
    }
    files |= {
        file.name: file.read_bytes() for file in (*_LINK_FORM, *sorted((ROOT / "lab/site/static").iterdir()))
    }
    files |= {name: temml[name] for name in ("Temml-Local.css", "Temml.woff2")}
    files |= {
        "temml.js": temml["temml.min.js"] + b"\nexport default temml;",
        "temml-licence.txt": temml["LICENSE"],
    }
    sheets = [name for name in files if name.endswith(".css")]
    styles = b"\n".join(files.pop(name) for name in sheets)
    return files | {"styles.css": styles}


def _named(folder: str, files: Mapping[str, bytes]) -> str:
    return f"{folder}/{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}"


def _page(page: str, assets: str, modules: list[str], about: Mapping[str, object]) -> bytes:
    home = "../" if path(page) else "./"
    template = Template((HERE / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        assets=home + assets,
        site=json.dumps({**about, "home": home}, ensure_ascii=False).replace("<", "\\u003c"),
        preloads="\n".join(f'<link rel="modulepreload" href="{home}{assets}/{name}">' for name in modules),
        no_script=html.escape(_in_every_language("site.no_script")),
        from_disk=html.escape(_in_every_language("site.from_disk")),
    ).encode()


def _in_every_language(code: str) -> str:
    return "\n".join(Message(code).sentence(language) for language in LANGUAGES)


def _licences() -> bytes:
    return f"{Message('site.publish.licences', pyodide=fetching.PYODIDE.version)}\n".encode()
