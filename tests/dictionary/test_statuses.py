"""A term that another tool marks as a guess, or as withdrawn, is no seed."""

import pytest

from crossgloss import InputError, read_pairs

TEI = """<TEI><text><body><entry><form><orth>kert</orth></form>
<sense><cit type="translation" cert="high"><quote>garden</quote></cit></sense>{}
</entry></body></text></TEI>"""
LIFT = """<lift><entry><lexical-unit><form lang="hu"><text>kert</text></form></lexical-unit>
<sense><gloss lang="en"><text>garden</text></gloss><trait name="status" value="Confirmed"/></sense>
<sense><gloss lang="en"><text>yard</text></gloss>{}</sense></entry></lift>"""
TBX = """<martif><text><body><termEntry>
<langSet xml:lang="hu"><tig><term>kert</term></tig></langSet>
<langSet xml:lang="en"><tig><term>garden</term></tig><tig><term>yard</term>{}</tig></langSet>
</termEntry></body></text></martif>"""


@pytest.mark.parametrize(
    "content",
    [
        TEI.format('<sense><cit type="translation" cert="low"><quote>yard</quote></cit></sense>'),
        TEI.format('<sense cert="0.4"><cit type="translation"><quote>yard</quote></cit></sense>'),
        LIFT.format('<trait name="status" value="Disproved"/>'),
        LIFT.format('<trait name="status" value="Pending"/>'),
        TBX.format('<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'),
        TBX.format('<termNote type="processStatus">provisionallyProcessed</termNote>'),
        TBX.format("<administrativeStatus>notRecommended</administrativeStatus>"),
        TBX.format('<descrip type="reliabilityCode">1</descrip>'),
        TBX.format('<termNote type="forbidden">true</termNote>'),
        "source,target,Status (en)\nkert,garden,approved\nkert,yard,Not approved\n",
        "source,target,Forbidden\nkert,garden,false\nkert,yard,TRUE\n",
        "source,target,Status\nkert,garden,preferred\nkert,yard,Forbidden\n",
        '{"source": "kert", "target": "garden"}\n'
        '{"source": "kert", "target": "yard", "status": "draft"}',
    ],
)
def test_each_formats_marks_are_heeded_and_counted(write, caplog, content):
    assert read_pairs(write(content)) == [("kert", "garden")]
    assert "unreviewed or deprecated: 1." in caplog.text
    assert ("kert", "yard") in read_pairs(write(content), unreviewed=True)


@pytest.mark.shared
def test_a_real_termbases_deprecated_terms_are_left_out(shared_data):
    from lxml import etree

    path = shared_data / "formats" / "samples" / "astronomy.tbx"
    marked = "//*[contains(., 'deprecatedTerm') and not(*)]/../*[local-name() = 'term']/text()"
    deprecated = set(etree.parse(path).xpath(marked))
    assert len(deprecated) == 3
    assert not deprecated & {word for pair in read_pairs(path) for word in pair}


def test_a_page_of_0_3_that_does_not_mark_its_guesses_gives_no_seeds(write):
    word = '<span class="translation" lang="en">{}</span>'.format
    page = f'<html><b class="headword" lang="hu">kert</b>{word("yard")}'
    with pytest.raises(InputError, match="no pair is accepted"):
        read_pairs(write(page))
    assert read_pairs(write(page), unreviewed=True) == [("kert", "yard")]
