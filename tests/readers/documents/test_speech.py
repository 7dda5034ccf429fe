"""Transcripts, subtitles and e-mail: a sentence keeps its speaker."""

from email.message import EmailMessage

import docx
import pytest

from crossgloss import read_corpus, read_document

BOB = "Good. I saw it. It is fine. I will pay the deposit."


def said(path):
    return [(each.speaker, each.wording) for each in read_document(path).sentences()]


@pytest.mark.parametrize(
    "text",
    [
        f"Ann: Hello.\nBob: {BOB}\nAnn: Thanks.",
        f"Ann: Hello.\n\nBob: Well.\n\n{BOB}\n\nAnn: Thanks.",
        f"**Ann:** Hello.\n\n**Bob (tenant):** {BOB}",
        f"[00:01:02] Ann: Hello.\n[00:01:09] Bob: {BOB}",
        f"Ann  0:02\nHello.\n\nBob  0:09\n{BOB}",
        f"Ann:\n\nHello.\n\nBob:\n\n{BOB}\n\nAnn:\n\nThanks.",
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".docx"])
def test_a_sentence_of_a_transcript_keeps_its_speaker(tmp_path, text, suffix):
    path = tmp_path / f"call{suffix}"
    file = docx.Document()
    for paragraph in text.split("\n\n"):
        file.add_paragraph(paragraph)
    file.save(path) if suffix == ".docx" else path.write_text(text)
    assert ("Bob", "Bob: I will pay the deposit.") in said(path)


def test_the_lines_of_a_memo_are_no_speakers_of_its_body(write):
    assert said(write("To: Ann\nFrom: Bob\nSubject: Rent\n\nIt is due."))[-1] == ("", "It is due.")


def test_the_labels_of_an_article_are_no_speakers(write):
    text = "".join(
        f"{label}: See the map.\n{'The dam is old. ' * 90}\n" for label in ("PHOTO", "RELATED") * 2
    )
    assert {speaker for speaker, _ in said(write(text))} == {""}


@pytest.mark.parametrize("name", ["call.srt", "call.txt"])
def test_cues_are_joined_into_sentences_without_their_times(write, name):
    cues = ["ANN: The rent is", "<i>48000</i> euros.", "It is due.", "- Who pays?\n- Not I."]
    text = "".join(
        f"{at}\r\n00:00:0{at},000 --> 00:00:0{at},900\r\n{cue}\r\n\r\n"
        for at, cue in enumerate(cues, 1)
    )
    assert said(write(text, name)) == [
        *[("ANN", "ANN: The rent is 48000 euros."), ("ANN", "ANN: It is due.")],
        *[("", "Who pays?"), ("", "Not I.")],
    ]
    assert next(read_corpus(write(text, "film.srt"))) == "The rent is 48000 euros."


def test_webvtt_has_voices_and_its_notes_are_not_spoken(write):
    text = (
        "WEBVTT\n\nNOTE not said\n\nid\n00:01.000 --> 00:02.000 line:0\n<v Ann>Tea &amp;</v>\n\n"
        "00:02.000 --> 00:03.000\n<v Ann>cake.</v>\n\n00:03.000 --> 00:04.000\n<v.loud Bob>I pay."
    )
    assert said(write(text, "call.vtt")) == [("Ann", "Ann: Tea & cake."), ("Bob", "Bob: I pay.")]


def letter(body, **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Ann Kő <a@x.org>", "b@x.org", "Lakbér"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
def test_an_e_mail_is_decoded_and_its_attachments_are_reported(write, unread, name, transfer):
    sentence = f"The rent {'of the café ' * 5}is 48000 euros."
    message = letter(sentence, cte=transfer)
    message.add_attachment(b"%PDF-", "application", "pdf", filename="lease.pdf")
    last = read_document(path := write(message.as_bytes(), name)).sentences()[-1]
    assert (last.headings, last.wording) == (("Lakbér",), f"Ann Kő: {sentence}")
    assert unread(path) == [("the attachment lease.pdf", None)]


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("No.\n\nOn 3 May 2024 at 9:15 AM, Bob <b@x.org> wrote:\n> I will\n> pay.", "plain"),
        ("No.\n\n-----Original Message-----\nFrom: Bob <b@x.org>\nTo: Ann\n\nI will pay.", "plain"),
        ("<p>No.<s>Yes.</s><div>Bob wrote:</div><blockquote>I will pay.</blockquote>", "html"),
    ],
)
def test_what_a_reply_quotes_is_not_said_by_its_sender(write, body, subtype):
    read = said(write(letter(body, subtype=subtype).as_bytes(), "a.eml"))
    assert ("Ann Kő", "Ann Kő: No.") in read
    assert read[-1] == ("Bob", "Bob: I will pay.")
