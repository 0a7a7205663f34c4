"""The signs by which currencies are written."""

from functools import cache

from babel.numbers import get_territory_currencies, list_currencies

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN COP ARS CLP UYU DOP BRL JMD TTD BBD BSD BZD FJD NAD XCD"
_CROWNS = "? SEK NOK DKK ISK"
_RUPEES = "INR PKR LKR NPR MUR"
_SHARED = (_DOLLARS, _RUPEES, "JPY CNY", "CNY TWD HKD")

# The currencies that a sign may mean. The first holds where the site's own is not among them;
# "?" says that the sign is then no currency at all.
_SIGNS = {
    "EUR": "€ euro euros Euro Euros EURO EUROS eur Eur euroa eura euró ευρώ евро євро يورو یورو",
    "GBP EGP GIP": "£ ￡",
    _DOLLARS: "$ ＄ dollar dollars Dollar Dollars dólares dollari",
    "? MXN COP ARS CLP UYU DOP PHP": "pesos",
    "GBP": "gbp",
    "USD": "US$ U$S U$ $US usd",
    "CAD": "C$ CA$ CAD$ CDN$ Can$ $CA",
    "AUD": "A$ AU$ AUD$",
    "NZD": "NZ$",
    "SGD": "S$ SG$",
    "HKD": "HK$",
    "TWD": "NT$ NTD",
    "MXN": "MX$ Mex$",
    "DOP": "RD$",
    "BRL": "R$ reais",
    "JPY CNY": "¥ ￥",
    "JPY": "円",
    "CNY TWD HKD": "元",
    "CNY": "RMB",
    "KRW": "₩ ￦ 원",
    "INR": "₹",
    _RUPEES: "Rs. Rs RS. ₨ rupees",
    _CROWNS: "kr. kr Kr. Kr KR kroner kronor krónur",
    "? SEK": ":-",
    "CHF": "SFr. Franken Chf chf",
    "? CHF": "Fr. fr. francs",
    "PLN": "zł ZŁ Zł złotych złote pln",
    "CZK": "Kč KČ kč",
    "? CZK": "Kc korun",
    "HUF": "forint Forint",
    "? HUF": "Ft FT",
    "RON MDL": "lei Lei LEI",
    "? RON": "ron Ron",
    "BGN": "лв. лв лева",
    "RUB BYN": "₽ руб. руб Руб. Руб РУБ рублей рубля рубль",
    "? RUB BYN": "р.",
    "UAH": "₴ грн. грн Грн ГРН гривень гривні гривен",
    "KZT": "₸ тг тенге",
    "RSD": "дин. динара",
    "? RSD": "din. din dinara",
    "? MKD": "ден. денари",
    "ALL": "Lekë lekë",
    "TRY": "₺",
    "? TRY": "TL Tl tl lira",
    "ILS": '₪ ש"ח ש״ח',
    "GEL": "₾",
    "AMD": "֏",
    "AZN": "₼",
    "SAR": "ر.س. ر.س",
    "AED": "د.إ. د.إ Dhs",
    "? AED MAD": "درهم DH Dh dh",
    "EGP": "ج.م. ج.م جنيه E£",
    "KWD": "د.ك",
    "IRR SAR QAR OMR YER": "﷼ ریال",
    "SAR QAR OMR YER IRR": "ريال",
    "IRT": "تومان",  # Iranian shops price in tomans, which have no ISO code
    "THB": "฿ บาท baht Baht",
    "VND": "₫ đ VNĐ vnđ vnd đồng",
    "IDR": "Rp. Rp rupiah",
    "? MYR": "RM",
    "PHP": "₱",
    "? PHP": "Php",
    "BDT": "৳",
    "? BDT": "Tk. Tk",
    "NGN": "₦",
    "GHS": "GH₵ ₵",
    "KES": "KSh Ksh KShs Kshs Ksh. Kshs.",
    "TZS": "TSh Tsh",
    "UGX": "USh",
    "? ZAR": "R",
    "PEN": "S/. S/",
    "? PEN": "soles",
    "? BOB VES": "Bs. Bs",
    "? PYG": "₲ Gs. Gs",
    "CRC": "₡",
    "? GTQ": "Q",
    "XOF XAF": "FCFA",
}
_MEANINGS = {sign: codes.split() for codes, signs in _SIGNS.items() for sign in signs.split()}
SIGNS = tuple(sorted(_MEANINGS, key=lambda sign: (-len(sign), sign)))

# Any other code is more often a word or a model (ALL, TOP, AMD, PHP), except in its own country.
_PLAIN_CODES = (
    "USD EUR GBP CHF CAD AUD NZD SGD HKD TWD JPY CNY KRW INR PKR LKR BDT IDR MYR THB VND SEK NOK "
    "DKK ISK PLN CZK HUF RON BGN RSD RUB UAH KZT ILS AED SAR QAR KWD BHD OMR JOD EGP ZAR NGN KES "
    "GHS MXN COP ARS CLP UYU BRL"
)


@cache
def currencies_of(place: str) -> tuple[str, ...]:
    """The currencies in use in a country. Given a currency's code, that currency."""
    if len(place) == 2:
        return tuple(get_territory_currencies(place))
    return (place,) if is_currency(place) else ()


@cache
def is_currency(code: str) -> bool:
    return code == "IRT" or code in list_currencies()


@cache
def currency_for(sign: str, place: str = "") -> str:
    """The ISO code for a sign or code, or "". What "$" means depends on the place."""
    local = currencies_of(place)
    if sign not in _MEANINGS:
        return sign if sign in _PLAIN_CODES.split() or sign in local else ""
    meanings = _MEANINGS[sign]
    return next((code for code in local if code in meanings), meanings[0].strip("?"))


def is_guess(sign: str, place: str) -> bool:
    """Whether many countries write this sign, and the place does not tell which is meant."""
    return " ".join(_MEANINGS.get(sign, ())) in _SHARED and not currencies_of(place)
