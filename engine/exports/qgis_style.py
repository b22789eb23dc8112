"""A layer's style as QGIS's QML."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from engine.io.printable import one_line
from engine.project import Layer, Style
from engine.text import Words, number

STOPS = 17
MILLIMETRES_A_PIXEL = 0.26
SYMBOLS = (("marker", "SimpleMarker"), ("line", "SimpleLine"), ("fill", "SimpleFill"))


def raster_qml(layer: Layer, band_limits: Sequence[tuple[float, float]] = ()) -> str:
    root, style = _root(), layer.style
    renderer = _add(_add(root, "pipe"), "rasterrenderer", band=1, alphaBand=-1, opacity=layer.opacity)
    if style.kind == "classes":
        renderer.set("type", "paletted")
        palette = _add(renderer, "colorPalette")
        for entry in style.classes:
            _add(
                palette,
                "paletteEntry",
                value=entry.value,
                color=entry.colour,
                alpha=255,
                label=_label(entry.label),
            )
    elif style.kind == "image":
        renderer.set("type", "multibandcolor")
        for colour, band, limits in zip(("red", "green", "blue"), style.bands * 3, band_limits, strict=False):
            renderer.set(f"{colour}Band", str(band))
            stretch = _add(renderer, f"{colour}ContrastEnhancement")
            for tag, text in zip(
                ("minValue", "maxValue", "algorithm"), (*limits, "StretchToMinimumMaximum"), strict=True
            ):
                _add(stretch, tag).text = str(text)
    else:
        renderer.attrib |= {"type": "singlebandpseudocolor"}
        renderer.attrib |= {"classificationMin": str(style.low), "classificationMax": str(style.high)}
        kind = "DISCRETE" if style.kind == "hatch" else "INTERPOLATED"
        shader = _add(_add(renderer, "rastershader"), "colorrampshader", colorRampType=kind, clip=0)
        shader.attrib |= {"minimumValue": str(style.low), "maximumValue": str(style.high)}
        if style.kind == "hatch":
            _add(shader, "item", value=0, color="#ffffff", alpha=0, label="")
            _add(shader, "item", value="inf", color=style.colour, alpha=110, label=_label(layer.title))
        else:
            _add_ramp(shader, style)
    return _text(root)


def shapes_qml(layer: Layer, dimension: int) -> str:
    """`dimension` is 0 for points, 1 for lines and 2 for polygons."""
    root, style = _root(), layer.style
    renderer = _add(root, "renderer-v2", type="categorizedSymbol" if style.field else "singleSymbol")
    if style.field:
        renderer.set("attr", _class_expression(style, style.field) if style.grouping else style.field)
        categories = _add(renderer, "categories")
        for n, entry in enumerate(style.classes):
            _add(
                categories, "category", value=entry.value, symbol=n, label=_label(entry.label), render="true"
            )
    symbols, (kind, drawer) = _add(renderer, "symbols"), SYMBOLS[dimension]
    for n, colour in enumerate([entry.colour for entry in style.classes] if style.field else [style.colour]):
        ink = ",".join(str(byte) for byte in bytes.fromhex(colour[1:]))
        edge = ",".join(str(byte) for byte in bytes.fromhex((style.outline or colour)[1:]))
        width = style.width and style.width * MILLIMETRES_A_PIXEL
        look = (
            {"name": "circle", "color": f"{ink},255", "outline_color": "255,255,255,255", "size": 2},
            {"line_color": f"{edge},255", "line_width": width or 0.4},
            {
                "color": f"{ink},{round(255 * style.fill)}",
                "outline_color": f"{edge},255",
                "outline_width": width or 0.26,
                "outline_style": "solid" if style.fill < 1 or style.outline else "no",
            },
        )[dimension]
        part = _add(
            _add(symbols, "symbol", type=kind, name=n, alpha=1), "layer", enabled=1, **{"class": drawer}
        )
        options = _add(part, "Option", type="Map")
        for name, value in look.items():
            _add(options, "Option", type="QString", name=name, value=value)
    _add(root, "layerOpacity").text = str(layer.opacity)
    _add(root, "layerGeometryType").text = str(dimension)
    return _text(root)


def _class_expression(style: Style, field: str) -> str:
    """QGIS puts what matches no category into the one whose value is empty."""
    text = 'to_string("' + field.replace('"', '""') + '")'
    if style.grouping == "type":
        return f"lower(trim(regexp_replace({text}, '\\\\s+', ' ')))"
    year = f"to_int(regexp_substr({text}, '((?:1[5-9]|20)[0-9][0-9])'))"
    periods = (map(int, str(one.value).split("/")) for one in style.classes if one.value)
    cases = (f"WHEN {year} >= {first} AND {year} <= {last} THEN '{first}/{last}'" for first, last in periods)
    return f"CASE {' '.join(cases)} ELSE '' END"


def _add_ramp(shader: Element, style: Style) -> None:
    from engine.figures.colours import ramp_colours  # loads matplotlib

    values = np.linspace(style.low, style.high, STOPS)
    if style.logarithmic:
        values = np.geomspace(max(style.low, 1e-12), max(style.high, 1e-12), STOPS)
    colours = ramp_colours(style.ramp)[np.linspace(0, 255, STOPS).round().astype(int)]
    for value, colour in zip(values, colours, strict=True):
        label = _label(f"{number(value, '.4g')} {style.unit}")
        _add(shader, "item", value=float(value), color=f"#{bytes(colour[:3]).hex()}", alpha=255, label=label)


def _label(text: Words) -> str:
    """In a printed legend, QGIS evaluates what stands between [% and %]."""
    return one_line(str(text)).replace("[%", "[ %")


def _root() -> Element:
    return Element("qgis", version="3.22.0", styleCategories="Symbology")


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: one_line(value) for name, value in attributes.items()})


def _text(root: Element) -> str:
    indent(root)
    return "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n" + tostring(root, "unicode") + "\n"
