"""A document's answer on one card for a 16:9 slide, drawn offline."""

import vl_convert

from ..document import Document
from .card_layout import INK, MUTED, Area, Plot, Sheet
from .chart_style import styled
from .templates import template

WIDTH, HEIGHT, MARGIN = 1600, 900, 44
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # the first ships with the renderer
_TEXT_SIZES = range(24, 14, -1)
_PLOT_HEIGHTS = range(620, 319, -20)
_CHART_TEXT_SIZE = 15  # of the page that charts are designed for


def render(document: Document, suffix: str) -> bytes:
    sheet, height = _fitted(document)
    zoom = sheet.size / _CHART_TEXT_SIZE
    plots = [(plot.area, _chart(plot, zoom)) for plot in sheet.plots]
    svg = template("render/card.svg.jinja").render(
        sheet=sheet, plots=plots, zoom=zoom, width=WIDTH, height=height, margin=MARGIN, font=_FONT, ink=INK, muted=MUTED
    )
    if suffix == "svg":
        return svg.encode()
    return vl_convert.svg_to_png(svg, scale=1.5) if suffix == "png" else vl_convert.svg_to_pdf(svg)


def _fitted(document: Document) -> tuple[Sheet, int]:
    """The largest text that fits, then the tallest chart. Rather than lose anything, the card grows."""
    size = next((size for size in _TEXT_SIZES if _fits(document, size, _PLOT_HEIGHTS[-1])), _TEXT_SIZES[-1])
    plot_height = next((tall for tall in _PLOT_HEIGHTS if _fits(document, size, tall)), _PLOT_HEIGHTS[-1])
    sheet = Sheet(size, plot_height)
    return sheet, max(HEIGHT, round(_draw(document, sheet)))


def _fits(document: Document, size: float, plot_height: float) -> bool:
    return _draw(document, Sheet(size, plot_height)) <= HEIGHT


def _draw(document: Document, sheet: Sheet) -> float:
    area = Area(MARGIN, MARGIN, WIDTH - 2 * MARGIN)
    if document.title:
        area = area.inset(0, sheet.text(document.title, area, 1.15, MUTED, bold=True, most_lines=3) + sheet.size / 2)
    return area.y + sheet.stack(document.parts, area) + MARGIN


def _chart(plot: Plot, zoom: float) -> str:
    """Drawn at the page's size and then enlarged, so that its text grows with it."""
    chart = plot.picture.chart()
    size = {"width": plot.area.width / zoom, "height": plot.height / zoom}
    return vl_convert.vegalite_to_svg(
        styled(chart.spec | size) | {"data": {"values": chart.rows}}, allowed_base_urls=[]
    )
