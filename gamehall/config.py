"""Settings from a TOML file, variables and flags, each overriding the one before."""

import tomllib
from collections.abc import Iterator, Mapping
from math import isfinite
from pathlib import Path
from typing import Any, get_args, get_origin

import attrs
import click
import typed_settings
from typed_settings.cls_utils import deep_options
from typed_settings.converters import get_default_cattrs_converter
from typed_settings.dict_utils import set_path
from typed_settings.loaders import DictLoader, EnvLoader
from typed_settings.types import OptionInfo

from gamehall.refusal import StartupError
from gamehall.settings import GameSettings, Settings

PREFIX = "GAMEHALL_"


class Config:
    def __init__(self, sections: Mapping[str, type[GameSettings]]) -> None:
        """`sections` are the games' settings, which become attributes of the `Settings`."""
        fields = {name: attrs.field(default=cls(), type=cls) for name, cls in sections.items()}
        self._cls = attrs.make_class("Settings", fields, (Settings,), frozen=True, kw_only=True)
        self._options = {option.path: option for option in deep_options(self._cls)}

    def flags(self) -> Iterator[click.Option]:
        switch: dict[str, Any] = {"is_flag": True, "flag_value": "true", "default": None}
        for path, option in self._options.items():
            shown = "" if option.default in (None, ()) else f"  [default: {option.default}]"
            yield click.Option(
                [f"--{_flat(path).replace('_', '-')}"],
                metavar="A,B" if _is_list(option) else "VALUE",
                **(switch if option.cls is bool else {}),
                help=self._field(path).metadata.get("help", "") + shown,
            )

    def load(self, file: Path | None, flags: Mapping[str, str | None]) -> Settings:
        """Raises `StartupError`, naming the setting and where its value came from."""
        loaders = [DictLoader(self._checked(_leaves(_read(file)), f"in {file}"))] if file else []
        variables = EnvLoader(PREFIX)(self._cls, tuple(self._options.values())).settings
        loaders.append(DictLoader(self._checked(_leaves(variables), "in the environment")))
        given = {path: flags.get(_flat(path)) for path in self._options}
        loaders.append(DictLoader(self._checked(given, "on the command line")))
        return typed_settings.load_settings(self._cls, loaders)

    def _checked(self, values: Mapping[str, Any], source: str) -> dict[str, Any]:
        checked: dict[str, Any] = {}
        for path, value in values.items():
            if path not in self._options:
                raise StartupError(f"There is no setting {path!r} ({source}). See --help.")
            if value is None or value == "":
                continue
            field = self._field(path)
            try:
                converted = _convert(value, self._options[path])
                if field.validator:
                    field.validator(None, field, converted)
            except (ValueError, TypeError, ExceptionGroup) as error:
                cause = str(error.args[0]).removeprefix(f"'{field.name}' ")
                shown = f" {value!r}" if field.repr else ""
                raise StartupError(f"Bad {path}{shown} {source}: {cause}.") from None
            set_path(checked, path, converted)
        return checked

    def _field(self, path: str) -> attrs.Attribute[Any]:
        return attrs.fields_dict(self._options[path].parent_cls)[path.rpartition(".")[2]]


_converter = get_default_cattrs_converter()


def _convert(value: Any, option: OptionInfo) -> Any:
    if _is_list(option) and isinstance(value, str):
        value = value.replace(",", " ").split()
    # As text, so that TOML's `true` or `1.5` cannot pass for a whole number.
    text = [str(item) for item in value] if _is_list(option) else str(value).strip()
    if isinstance(value, list | dict) and not _is_list(option):
        raise ValueError("expected one value")
    if option.cls in (Path, Path | None):
        return Path(str(text)).expanduser()
    try:
        converted: Any = _converter.structure(text, option.cls)
    except Exception:
        kinds: dict[object, str] = {int: "a whole number", float: "a number", bool: "true or false"}
        kind = next(iter(get_args(option.cls)), option.cls)  # The int of `int | None`.
        raise ValueError(f"expected {kinds.get(kind, option.cls)}") from None
    if isinstance(converted, float) and not isfinite(converted):
        raise ValueError("expected a finite number")
    return converted


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StartupError(f"Cannot read {file}: save it as UTF-8.") from None
    except OSError as error:
        raise StartupError(f"Cannot read {file}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise StartupError(f"{file} is not valid TOML: {error}.") from None


def _leaves(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    leaves: dict[str, Any] = {}
    for key, value in table.items():
        path = prefix + key.replace("-", "_")
        leaves |= _leaves(value, f"{path}.") if isinstance(value, dict) else {path: value}
    return leaves


def _flat(path: str) -> str:
    return path.replace(".", "_")


def _is_list(option: OptionInfo) -> bool:
    return get_origin(option.cls) in (tuple, list)
