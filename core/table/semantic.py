"""The usual forms of addresses and codes, as expressions that both Python and Polars can run."""

import polars as pl

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_STATE_CODES = (
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR "
    "PA RI SC SD TN TX UT VT VA WA WV WI WY AS GU MP PR VI"
).replace(" ", "|")
_STATE_NAMES = (
    "Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|District of Columbia|Florida|Georgia|"
    "Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|"
    "Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire|New Jersey|New Mexico|New York|North Carolina|"
    "North Dakota|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|South Carolina|South Dakota|Tennessee|Texas|Utah|"
    "Vermont|Virginia|Washington|West Virginia|Wisconsin|Wyoming|American Samoa|Guam|Northern Mariana Islands|"
    "Puerto Rico|Virgin Islands"
)

EMAIL = r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+"
IP_ADDRESS = rf"{_OCTET}(?:\.{_OCTET}){{3}}"
URL = (
    r"(?:(?i:https?|s?ftp)://(?:[^\s/@]+@)?[\w-]+(?:\.[\w-]+)*|(?:[\w-]+\.)+[A-Za-z]{2,}\b)(?::[0-9]+)?"
    r"""(?:[/?#](?:[^\s<>"]*[^\s<>".,;:!?)'])?)?"""
)
PHONE = r"(?:\+?\b1[-. ]?)?(?:\([0-9]{3}\) ?|\b[0-9]{3}[-. ]?)[0-9]{3}[-. ]?[0-9]{4}|\+[0-9](?:[-. ()]{0,2}[0-9]){6,14}"
ZIP_CODE = r"[0-9]{5}(?:-[0-9]{4})?"
STATE = f"(?i:{_STATE_NAMES})|{_STATE_CODES}"

# By the type's name in Wrangle.
FORMS = {
    "Emailaddress": EMAIL,
    "Url": rf"(?:{URL})(?:[/?#]\S*)?",
    "Ipaddress": IP_ADDRESS,
    "Phone": PHONE,
    "Zipcode": ZIP_CODE,
    "State": f"(?i:{STATE})",
    "SSN": "[0-9]{3}[- ]?[0-9]{2}[- ]?[0-9]{4}",
    "Creditcard": "[0-9](?:[- ]?[0-9]){12,18}",
    "Gender": "(?i:m|f|x|male|female|man|woman|non-?binary)",
    "Httpcodes": "[1-5][0-9]{2}",
}


def passes_luhn(text: pl.Expr) -> pl.Expr:
    """Whether the last digit of a card's number checks the others."""
    digits = text.str.replace_all("[^0-9]", "").str.zfill(19)
    places = (digits.str.slice(-1 - place, 1).cast(pl.Int16, strict=False) * (1 + place % 2) for place in range(19))
    return pl.sum_horizontal(value % 10 + value // 10 for value in places) % 10 == 0
