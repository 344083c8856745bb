"""A model that can see, as a reader of photos, handwriting and figures."""

from base64 import b64encode

from tutorgraph import background
from tutorgraph.library.readers import See
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError, Request
from tutorgraph.prompts import render


def eyes(models: Models) -> See:
    """It raises a ModelError where the model is blind, and the readers then turn to OCR."""

    def see(image: bytes, mime_type: str) -> str:
        from langchain_core.messages import HumanMessage

        picture = {"type": "image", "base64": b64encode(image).decode(), "mime_type": mime_type}
        message = HumanMessage([{"type": "text", "text": render("see")}, picture])
        reply = background.wait_for(models.complete(Request(role="main", messages=[message])))
        if reply.finish != "stop" or not reply.text.strip():
            raise ModelError("The model gave no whole reading of the picture.")
        return reply.text

    return see
