"""Why a URL was not read. Errors add reasons of their own, such as "HTTP 500"."""

from enum import StrEnum

IF_YOURS = "If the site is yours, use --ignore-robots."


class Skip(StrEnum):
    ROBOTS = "disallowed by robots.txt"
    NOINDEX = "marked noindex"
    NO_AI_INPUT = "marked Content-Signal: ai-input=no"
    EXCLUDED = "excluded"
    SIDE_EFFECT = "a cart, account or action link"
    NOT_A_PAGE = "not a page"
    OUTSIDE = "outside the start path"

    REDIRECT = "redirect"
    TEMPORARY_REDIRECT = "temporary redirect"
    OFF_SITE = "redirects off the site"
    LOGIN = "redirects to a login or cart"
    REDIRECT_LOOP = "redirect loop"
    SITE_MOVED = "the site has moved"
    DUPLICATE = "duplicate"
    TRACKING = "tracking parameters"

    FILTER_TRAP = "filter trap"
    CALENDAR_TRAP = "calendar trap"
    SESSION_TRAP = "session trap"
    QUERY_TRAP = "query trap"
    PATH_TRAP = "path trap"

    SOFT_404 = "soft 404"
    BOT_CHECK = "bot check"
    MAINTENANCE = "maintenance or error page"
    REPEATS_ANOTHER = "shows another page's text"
    BLANK = "no text"
    HASH_ROUTE = "a #/ route"
    IMAGE = "an image of prices, a menu or hours"
    FRAME = "another site's frame with prices, a menu or hours"
    NEEDS_JAVASCRIPT = "needs JavaScript"
    TOO_LARGE = "too large"
    PDF_BOMB = "a PDF that takes too much time or memory"
    TIMED_OUT = "timed out"

    OVER_BUDGET = "over the page budget"
    TRANSLATION = "a translation, over the page budget"
    TOO_DEEP = "too deep"
    TOO_MANY_ERRORS = "the run met too many errors"
    OUT_OF_TIME = "the run ran out of time"
    ASKED_TO_WAIT = "the site asked for a long wait"
    OVERLOADED = "the site is overloaded"
