import re
def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
