from pathlib import Path


def test_an_allowed_code_that_the_book_lacks_is_a_slip(coverleaf, reports):
    codes = [f"{a}{b}{c}" for a in "01" for b in "12" for c in "12"]
    Path("book.csv").write_text("code,parent,title\n" + "".join(f"{c},,Kind {c}\n" for c in codes))
    columns = "--target", "code", "--text", "story", "--features", "words"
    coverleaf("fit", reports("t.csv", 80, 0), *columns, "--code-book", "book.csv", "--out", "m")

    Path("a.csv").write_text("shop,code\na,011\nb,131\n")
    result = coverleaf("predict", "m", "t.csv", "--allowed", "a.csv")
    assert result.code and "allows '131', which the model's code book lacks" in result.err

    Path("a.csv").write_text("shop,code\na,011\nb,121\nelsewhere,131\n")
    rows = coverleaf("predict", "m", "t.csv", "--allowed", "a.csv").rows
    assert {(row["shop"], row["prediction"]) for row in rows} == {("a", "011"), ("b", "121")}
