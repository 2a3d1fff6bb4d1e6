"""Read what a demo shows."""


def numbers(texts):
    return [float(text.get_text().replace("−", "-").rstrip("%")) for text in texts]
