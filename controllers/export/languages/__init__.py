"""The languages that an agent can be written in. Each is one file, which knows no controller and no world."""

from controllers.export.languages.c import C
from controllers.export.languages.csharp import CSharp
from controllers.export.languages.gdscript import GDScript
from controllers.export.languages.javascript import JavaScript
from controllers.export.languages.language import Language
from controllers.export.languages.python import Python

LANGUAGES: dict[str, type[Language]] = {each.key: each for each in (Python, C, JavaScript, CSharp, GDScript)}
