"""How every chart looks, on the page, the card and the HTML file. Its ink is the text's colour, in either theme."""

from ..document import Spec
from ..palette import INK

_TEXT = {
    "labelFontSize": 12,
    "labelColor": INK,
    "labelOpacity": 0.78,
    "titleFontSize": 13,
    "titleFontWeight": "normal",
    "titleColor": INK,
    "titleOpacity": 0.78,
}
_CONFIG = {
    "aria": False,  # a chart has one description; one for each mark is slow and says less
    "font": "Source Sans, Liberation Sans, Arial, Helvetica, sans-serif",  # the page's, then the one that the card's renderer has
    "view": {"stroke": None},
    "title": {"color": INK, "anchor": "start", "fontSize": 14},
    "legend": _TEXT,
    "axis": _TEXT | {"gridColor": INK, "gridOpacity": 0.13, "domain": False, "ticks": False, "labelPadding": 6},
}


def styled(spec: Spec) -> Spec:
    fit = "fit" if isinstance(spec.get("height"), int | float) else "fit-x"
    return spec | {"config": _CONFIG, "background": None, "autosize": {"type": fit, "contains": "padding"}}
