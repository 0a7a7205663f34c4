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
ACCORDION = re.compile(r"accordion|faq|collaps")
TAB = re.compile(r"(?<![a-z])(?:tabs?(?:bed|list|nav|bar|links?|btn|button)?|nav-pills)(?![a-z])")
TAB_PANEL = re.compile(r"tab(?:s|bed)?[-_]*(?:pane|content|body|block)|(?<![a-z])panel?(?![a-z])")

# Dialogs

DIALOG = re.compile(r"modal|pop-?_?up|dialog|lightbox|fly-?out")
PINNED = re.compile(r"(?:^| )(?:position-)?fixed(?:-bottom)?(?: |$)")
CONSENT = re.compile(r"cookie|consent|gdpr|rgpd|dsgvo")
CONSENT_TOOL = re.compile(
    r"(?:^| )(?:onetrust-(?:consent|banner|pc)-sdk|cybotcookiebotdialog|cookie-law-info-bar"
    r"|cky-consent-container|cky-modal|cmplz-cookiebanner|borlabscookiebox|didomi-host"
    r"|qc-cmp2-container|iubenda-cs-banner|cc-window|shopify-pc__banner|moove_gdpr_cookie_modal"
    r"|moove_gdpr_cookie_info_bar|osano-cm-window|truste-consent-track)(?: |$)"
)

# Figures that are drawn or filled in by a script

CENTS = re.compile(r"fraction|decimal|(?<![a-z])(?:cents?|sup|super(?:script)?)(?![a-z])")
PRICE = re.compile(r"price|preis|prix|precio|prezzo|preco|prijs|amount|money|cost")
COUNTER = re.compile(r"counter|count-?_?(?:up|down|to)|odometer|animated?-?_?number")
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
