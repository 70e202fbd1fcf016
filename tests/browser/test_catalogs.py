"""The message catalogues."""

import re

import pytest

from sergeant.server.client import STATIC_DIRECTORY
from tests.browser.node import run_in_node

CATALOG_DIRECTORY = STATIC_DIRECTORY / "i18n" / "catalogs"


@pytest.fixture(scope="module")
def sections():
    """By section, each language's messages and plural categories. The main catalogue is the section "."."""
    script = """
        const { LANGUAGES } = await load("i18n/messages.js");
        const sections = {};
        for (const section of argument)
            for (const code of Object.keys(LANGUAGES))
                (sections[section] ??= {})[code] = {
                    messages: (await load(`i18n/catalogs/${section}/${code}.js`)).default,
                    categories: new Intl.PluralRules(code).resolvedOptions().pluralCategories,
                };
        return sections;
    """
    return run_in_node(script, [".", *(path.name for path in CATALOG_DIRECTORY.iterdir() if path.is_dir())])


def list_placeholders(message):
    """Return the placeholders of each form. A plain string has the one form `other`."""
    forms = {"other": message} if isinstance(message, str) else message
    assert all(text.strip() for text in forms.values())
    return {form: set(re.findall(r"\{(\w+)\}", text)) for form, text in forms.items()}


def assert_languages_match_english(languages):
    english = languages["en"]["messages"]
    for code, language in languages.items():
        assert language["messages"].keys() == english.keys(), code
        for key, message in language["messages"].items():
            expected, actual = list_placeholders(english[key]), list_placeholders(message)
            # A language may inflect for a count where English doesn't, and need not where English does.
            if "count" in expected["other"]:
                forms = ["other"] if isinstance(message, str) else language["categories"]
                expected = dict.fromkeys(forms, expected["other"])
            assert actual == expected, (code, key)


def test_every_language_has_the_same_keys_forms_and_placeholders(sections):
    for section, languages in sections.items():
        assert set(languages) == {path.stem for path in (CATALOG_DIRECTORY / section).glob("*.js")}
        assert_languages_match_english(languages)


def test_every_message_is_used_and_defined_once(sections):
    keys = [key for languages in sections.values() for key in languages["en"]["messages"]]
    assert len(keys) == len(set(keys))
    source = "".join(path.read_text() for path in STATIC_DIRECTORY.rglob("*.js") if "catalogs" not in path.parts)
    prefixes = tuple(re.findall(r"`([\w.-]+[.-])\$\{", source))
    assert [key for key in keys if f'"{key}"' not in source and not key.startswith(prefixes)] == []
