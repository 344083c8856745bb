import pytest

from tests.readers.files import text_of, zipped
from tutorgraph.errors import InputError
from tutorgraph.library.readers import read

TEX = '<annotation encoding="application/x-tex">x^2</annotation>'


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<nav>Home</nav><p>Body<script>x()</script></p><footer>Legal</footer>", "Body"),
        ("<div>Menu</div><main><header><h1>Title</h1></header>Body</main>", "# Title\n\nBody"),
        ("<main></main><p>Outside</p>", "Outside"),
        ("<div class='sidebar'><article>Body</article></div>", "Body"),
        ("<p>Seen<span style='display: none'>unseen</span><i hidden>unseen</i></p>", "Seen"),
        ("<p>光合\n  作用 and\nmore<br>next</p>", "光合作用 and more\nnext"),
        ("<ol start=3><li><p>a</p><li>b</ol>", "3. a\n\n4. b"),
        ("<pre>if x:\n    <b>y</b></pre>", "```\nif x:\n    y\n```"),
        ("10<sup>-3</sup> e<sup>x</sup>", "10⁻³ e^(x)"),
        ("H<sub>2</sub>O a<sub>n+1</sub> F<sub>合</sub> 4<sup>th</sup>", "H₂O aₙ₊₁ F_(合) 4th"),
        (f"<math><mi>x</mi>{TEX}</math><span class='katex-html'>x2</span>", "$x^2$"),
        (
            "<math><mfrac><mi>π</mi><msqrt><mn>2</mn></msqrt></mfrac></math>",
            r"$\frac{\pi }{\sqrt{2}}$",
        ),
        ("<p><script type='math/tex'>a_1</script>", "$a_1$"),
        (
            "<table><tr><td rowspan=2>a<td>b<tr><td>c</table>",
            "| a | b |\n| --- | --- |\n| a | c |",
        ),
        ("<font>" * 300 + "Deep", "Deep"),
    ],
    ids=lambda value: value[:30],
)
def test_reads_html(html, text):
    assert text_of("a.html", html) == text


def epub(chapters, **more):
    items = "".join(f'<item id="{name}" href="{name}%201.xhtml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    label = '<navLabel><text>Listed</text></navLabel><content src="a%201.xhtml#x"/>'
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfiles><rootfile full-path="b/o"/></rootfiles></c>',
            "b/o": f'<p><title>Book</title>{items}<item id="t" href="t.ncx"/>{spine}</p>',
            "b/t.ncx": f"<ncx><navMap><navPoint>{label}</navPoint></navMap></ncx>",
            **{
                f"b/{name} 1.xhtml": f"<html><head><title/></head><body>{body}</body></html>"
                for name, body in chapters.items()
                if body
            },
            **{f"META-INF/{name}.xml": xml for name, xml in more.items()},
        }
    )


def test_a_book_follows_its_spine_and_names_what_is_missing():
    reading = read("a.epub", epub({"z": "<h1>One</h1>First", "a": "Second", "gone": ""}))
    assert (reading.title, [each.place for each in reading.sections]) == ("Book", ["One", "Listed"])
    assert [each.place for each in reading.unread] == ["b/gone 1.xhtml"]


def test_drm_is_named_but_an_obfuscated_font_is_not_drm():
    listing = '<e><CipherReference URI="{}"/></e>'.format
    assert "Text" in text_of("a.epub", epub({"a": "Text"}, encryption=listing("b/font.otf")))
    with pytest.raises(InputError, match="DRM"):
        read("a.epub", epub({"a": "Text"}, encryption=listing("b/a%201.xhtml")))
