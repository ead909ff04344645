"""Widgets made from declared parameters. The settings are the truth; a widget only shows one."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from algos.core.params import Choice, Real, Switch, Typed, Whole
from stepmine.data.options import Several
from stepmine.runs.show import Setup
from stepmine.ui.text import write
from stepmine.ui.visitor import visitor


def bound(
    name: str,
    value: Any,
    on_change: Callable[[Any], None],
    force: bool = True,
    labels: Iterable[str] = (),
) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report a new one.

    The browser remembers a choice by its label and would send an outdated one back as a new value,
    so a widget whose options can be relabelled gives its `labels`, and is then another widget.
    """
    named = "|".join(labels).encode()
    key = f"control-{name}" + f"-{zlib.crc32(named)}" * bool(named)
    # Setting an unchanged value would snatch a slider from under the viewer's hand.
    if key not in st.session_state or (force and st.session_state[key] != value):
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def setting(
    setup: Setup,
    key: str,
    value: Any,
    spell: Callable[[Any], str] | None = None,
    labels: Iterable[str] = (),
) -> dict[str, Any]:
    """Label, help and binding for the widget of one setting."""
    param, you = setup.parameters[key], visitor()
    as_text = spell or param.write
    binding = bound(
        key, value, lambda new: you.change({key: as_text(new)}), you.rejected != key, labels
    )
    idle = setup.controls[key].idle
    return binding | {"label": param.label, "help": idle or param.help, "disabled": bool(idle)}


def control(setup: Setup, key: str) -> None:
    param, value, offered = setup.parameters[key], setup.settings[key], setup.controls[key].values
    only: dict[str, Any] = {"disabled": True} if {*offered, value} == {value} else {}
    if isinstance(param, Choice):
        options = {k: label for k, label in param.options.items() if k in (*offered, value)}
        st.selectbox(
            options=list(options),
            format_func=param.options.__getitem__,
            filter_mode="fuzzy" if len(options) > 10 else None,
            **setting(setup, key, value, labels=param.options.values()) | only,
        )
    elif isinstance(param, Several):
        choose_many(setup, key, list(param.options), value, format_func=param.options.__getitem__)
    elif isinstance(param, Switch):
        st.toggle(**setting(setup, key, value) | only)
    elif isinstance(param, Real) and param.stops:
        whole = isinstance(param, Whole)
        # A slider needs two ends, even while it is disabled.
        stops = {(int if whole else float)(s) for s in (*(param.stops if only else offered), value)}
        st.select_slider(
            options=sorted(stops),
            format_func=("{:,}" if whole else "{:g}").format,
            **setting(setup, key, value) | only,
        )
    elif isinstance(param, Whole):
        st.number_input(
            min_value=int(param.low), max_value=int(param.high), **setting(setup, key, value)
        )
    else:
        text = "" if value is None else param.write(value)
        text = text.replace(";", "; ") if isinstance(param, Typed) else text
        st.text_input(placeholder=getattr(param, "example", None), **setting(setup, key, text, str))


def choose_many(
    setup: Setup, key: str, options: Sequence[str], chosen: Iterable[str], **more: Any
) -> None:
    st.multiselect(options=options, **setting(setup, key, list(chosen)), **more)


def new_seed(setup: Setup, key: str, label: str) -> None:
    following = str((setup.settings[key] + 1) % 2**32)
    idle = setup.controls[key].idle
    st.button(
        label,
        f"new-{key}",
        help=idle or None,
        disabled=bool(idle),
        on_click=visitor().change,
        args=({key: following},),
        width="stretch",
    )


def algorithm_controls(setup: Setup, keys: Iterable[str], prefix: str = "") -> None:
    """The everyday parameters, then the rest behind a fold."""
    params = {k: setup.parameters[k] for key in keys if (k := prefix + key) in setup.parameters}
    for key in (key for key, param in params.items() if not param.advanced):
        control(setup, key)
    new_seed(setup, prefix + "seed", "New random seed")
    if opened := fold("More settings", f"{prefix}more"):
        with opened:
            for key in (*(key for key, param in params.items() if param.advanced), prefix + "seed"):
                control(setup, key)


def fold(label: str, key: str) -> Any:
    """An expander, or None while it is closed: widgets that are not drawn cost no time."""
    expander = st.expander(label, key=f"fold-{key}", on_change="rerun")
    return expander if expander.open else None


def preset_control(setup: Setup) -> None:
    presets, current = setup.presets, setup.preset
    names: list[str] = list(presets)

    def choose(name: str | None) -> None:
        if name:
            visitor().choose_preset(name)

    st.selectbox(
        "Try this",
        names,
        format_func=lambda name: presets[name].title,
        placeholder="Your own settings",
        filter_mode=None,
        **bound("preset", current, choose, labels=(p.title for p in presets.values())),
    )
    write(presets[current].claim if current and not setup.settings.get("predict") else "")
