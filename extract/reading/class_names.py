"""What sites call their elements: patterns for class names and ids, in lower case.

This is their one home. Search `Node.hints` with them.
"""

import re

# Parts of a page

REGION = re.compile(r"(?:^| )(?:site|main|global)?[-_]?(header|footer|nav)(?: |$)")
FRAME = re.compile(r"footer|colophon|copyright|top-?bar|masthead")
BANNER = re.compile(r"announce|notice|alert|banner|top-?bar|ticker|marquee|notification")
USER_GENERATED = re.compile(r"testimonial|(?<!p)review|comment(?!s?-(?:open|closed))")
LOGO = re.compile(r"logo")
WEBFLOW_PANEL = re.compile(r"w-dropdown-list")
"""Webflow makes every folded panel a `nav`."""

# Text that is hidden, and the ways to see it

HIDDEN = re.compile(r"(?:^| )(?:hidden|hide|d-none|is-hidden|w-condition-invisible)(?: |$)")
SHOWN_ON_SOME_SCREENS = re.compile(
    r":!?(?:block|flex|grid|inline|table|contents)|\bd-\w\w+-|visible-|show|@"
)
ANIMATED = re.compile(r"fade|framer|anim|reveal|scroll|slid|hover|load|aos|wow|transition|opacity")
SCREEN_READER_ONLY = re.compile(
    r"(?<!label-)(?:sr-only|visually-?_?hidden|screen-?_?reader|offscreen|assistive)"
    r"|a11y[-_]*(?:text|label|hidden|only)|(?:^| )a11y(?: |$)"
)
"""Drupal's `field--label-visually_hidden` is on the whole field, and hides only its label."""
SHOPIFY_BADGE = re.compile(r"price__badge-(sale|sold-out)")
PANEL = re.compile(
    r"accordion|collaps|toggle|faq|answer|panel|expand|spoiler|read-?_?more|show-?_?more"
    r"|(?<![a-z])(?:tabs?|pane|slide|monthly|annual|annually|yearly|billing)(?![a-z])"
)
WIDGET = re.compile(
    rf"{PANEL.pattern}|menu|nav|dropdown|slid|carousel|swiper|rotat|cycle|ticker|testimonial"
)
"""Something whose parts a script shows in turn."""
SWITCH = re.compile(r"(?i)open|active|show|visible|expand|current|selected|^\.(?:on|in|js)$")
"""A class that a script adds to show something, as a selector writes it."""
ACCORDION = re.compile(r"accordion|faq|collaps")
TAB = re.compile(r"(?<![a-z])(?:tabs?(?:bed|list|nav|bar|links?|btn|button)?|nav-pills)(?![a-z])")
TAB_PANEL = re.compile(r"tab(?:s|bed)?[-_]*(?:pane|content|body|block)|(?<![a-z])panel?(?![a-z])")

# Dialogs

DIALOG = re.compile(r"modal|pop-?_?up|dialog|lightbox")
BUTTON = re.compile(r"btn|button")
PINNED = re.compile(r"(?:^| )(?:position-)?fixed(?:-bottom)?(?: |$)")
CONSENT = re.compile(r"cookie|consent|gdpr|rgpd|dsgvo")
CONSENT_NOTICE = re.compile(r"(?:cookies?|consent|gdpr)[-_]*(?:banner|consent|pop-?up|modal)")
CONSENT_TOOL = re.compile(
    r"(?:^| )(?:onetrust-(?:consent|banner|pc)-sdk|cybotcookiebotdialog|cookie-law-info-bar"
    r"|cky-consent-container|cky-modal|cmplz-cookiebanner|borlabscookiebox|didomi-host"
    r"|qc-cmp2-container|iubenda-cs-banner|cc-window|shopify-pc__banner|moove_gdpr_cookie_modal"
    r"|moove_gdpr_cookie_info_bar|osano-cm-window|truste-consent-track)(?: |$)"
)

# Figures that are drawn or filled in by a script

CENTS = re.compile(r"fraction|decimal|(?<![a-z])(?:cents?|sup|super(?:script)?)(?![a-z])")
COUNTER = re.compile(r"counter|count-?_?(?:up|down|to)|odometer|animated?-?_?number")
FIGURE = re.compile(r"(?<![a-z])(?:count|num|number|stats?)(?![a-z])")
FORMULA = re.compile(
    r"katex(?!-display)|mjx-container|mwe-math-element|(?:^| )mathjax(?:_\w+)?(?: |$)"
)

# Questions and answers

FAQ = re.compile(r"faq")
QUESTION = re.compile(
    r"question|(?:faq|accord[ie]on|toggle|collaps\w{1,5}|spoiler)\S{0,25}"
    r"(?:title|head|label|trigger|toggle|button|btn|link)|toggler"
)
ANSWER = re.compile(r"answer|content|body|panel-collapse")

# Contacts and icons

ADDRESS = re.compile(r"(?<!mail[-_])address|map-marker|location-dot")
PHONE_ICONS = {
    "fax": re.compile(r"fax|print"),
    "phone": re.compile(r"phone|\btel\b|mobile|whatsapp"),
}
ICON_FONT = re.compile(r"material-(?:icons|symbols)")
TICK_ICON = re.compile(r"(?<![a-z])(?:check(?:mark)?|tick|done|yes|ok|haken)(?![a-z])")
CROSS_ICON = re.compile(
    r"(?<![a-z])(?:times|xmark|cross|close|cancel|remove|ban)(?![a-z])"
    r"|(?:^| |icon-|bi-|lucide-|feather-|bx-|ti-|circle-)x(?: |$|\.|-(?:circle|lg|mark|square))"
    r"|(?:icon|icons|ico)-no(?: |$)|(?:^| )no\.(?:svg|png|gif)"
)
YES_CELL = re.compile(r"(?:^|[ -])(?:yes|included|available|check(?:ed)?|tick)(?: |$)")
NO_CELL = re.compile(
    r"(?:^|[ -])(?:no|not-(?:included|available)|excluded|unavailable|cross)(?: |$)"
)

# Prices

PRICE = re.compile(r"price|preis|prix")
MONEY = re.compile(rf"{PRICE.pattern}|precio|prezzo|preco|prijs|amount|money|cost")
NO_AMOUNT = re.compile(r"filter|slider|count|qty|quantity|cent|fraction|rating|feature")
FORMER_PRICE = re.compile(
    r"strike|line-through|crossed|barre|non-sale|compare[-_]?(?:at|price)"
    r"|(?:old|was|(?<![\w-])list|before|original|previous|retail)[-_]{0,2}price"
    r"|price[-_]{0,2}(?:old|was|before|original|compare|previous)"
    r"|(?<![a-z])(?:rrp|msrp|uvp|old|was)(?![a-z])"
)
REGULAR_PRICE = re.compile(r"(?:regular|secondary|list)[-_]{0,2}price|price[-_]{0,2}regular")
"""Former only beside a lower price: "menu-list-price" is also the price in a menu's list."""
STATE = re.compile(r"(?<![a-z])(?:with|has|no|not)[-_]\S*")
"""A class such as "with-list-price" is on the box of both prices."""
TAX = re.compile(r"(?<![a-z])(?:(in)|ex)c(?:l|luding)?[-_]?(?:tax|vat)(?![a-z])")
SIDE_AMOUNT = re.compile(
    r"shipping|saving|you-?save|instal+ment|financing|klarna|afterpay|per-?_?unit|mini-?_?cart"
    r"|cart-?_?total"
)
BILLING_SIDE = re.compile(r"(?<![a-z])(?:(month(?:ly)?)|year(?:ly)?|annual(?:ly)?)(?![a-z])")
PRICE_FILTER = re.compile(
    r"facet|refinement|price[-_]?(?:filter|slider)|filter[-_](?:group|item|option)"
)

# Offers

NAME = re.compile(r"(?<!sub)(?<!sub-)(?:title|name|heading|titel|titre|nombre)")
NO_NAME = re.compile(
    r"badge|ribbon|vendor|brand|categor|rating|review|swatch|(?<![a-z])btn|button"
    r"|author|instructor|avatar"
)
EYEBROW = re.compile(r"eyebrow|kicker|overline")
"""A small line above a title. It names a card that has no title."""
ILLUSTRATION = re.compile(
    r"(?<![a-z])(?:mock(?:up)?|example|invoice|dashboard|stats?|kpis?|metrics?|roi)(?![a-z])"
)
BOLD = re.compile(r"bold|font-medium")
GRID_COLUMNS = re.compile(r"grid-cols-([3-9])\b")
LACKING_FEATURE = re.compile(
    r"disabled|inactive|exclu|unavailable|not-?included|(?<![a-z])(?:no|na|off|cross|times|xmark)\b"
)
OTHER_PRODUCTS = re.compile(
    r"related|recommend|up-?_?sell|cross-?_?sell|similar|recently|also-?_?(?:like|bought|view)"
    r"|complementary|mini-?_?cart|cart-?_?drawer|bought-?_?together"
)
BUYING = re.compile(r"add[-_]?(?:to|2)[-_]?(?:cart|bag|basket)|buy[-_]?(?:now|btn|button)|btn-buy")
SKU = re.compile(r"(?<![a-z])sku(?![a-z])")

# Code

LINE_NUMBERS = re.compile(r"\b(?:linenos?|line-?number|ln|lnt)(?: |$)")
CODE_LANGUAGE = re.compile(r"\b(?:lang(?:uage)?|highlight(?:-source)?)-([\w+#]+)")

# Features of the main-content model, which must be trained again if they change

MAIN_CONTENT_FEATURES = tuple(
    re.compile(pattern)
    for pattern in (
        r"nav|menu|breadcrumb|pagina|pager|skip|toolbar|\btoc\b|table-?of-?contents",
        r"footer|copyright|legal|disclaimer|disclosure",
        r"header|masthead|topbar|announce",
        r"sidebar|widget-area|aside|rail\b",
        r"related|recommend|similar|popular|trending|upsell|cross-?sell|recent|latest|more-",
        r"comment|respond|repl(?:y|ies)|answer",
        r"review|rating|testimonial",
        r"share|sharing|social|follow",
        r"cookie|consent|gdpr|onetrust|modal|popup|dialog|drawer|overlay|dropdown|tooltip",
        r"newsletter|subscri|signup|sign-up|login|\bcta\b|promo|banner|advert|\bads?\b|sponsor",
        r"author|byline|\bbio\b|meta|date|\btags?\b|signature|user|avatar",
        r"filter|facet|sort|refine|search|cart",
        r"(?:entry|post|article|blog|main|page)[-_]*(?:content|body|text)|prose|rich-?text|\brte\b"
        r"|markdown|wysiwyg",
        r"post|message|thread|topic",
        r"descri|detail|spec|feature|overview",
        r"product|price",
        r"card|tile|teaser|grid|excerpt",
        r"slide|carousel|swiper|slick|gallery",
        r"faq|accordion|\btabs?\b",
        r"caption|credit|figure",
        r"hero|intro",
        r"btn|button",
        r"mobile|hidden|sr-only",
    )
)
