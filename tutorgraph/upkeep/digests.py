"""Model digests of long free text. The rule digest stands until then, or if the model fails."""

import asyncio

from tutorgraph.context.digests import digest_size, extract_digest, verify_digest
from tutorgraph.material import Material
from tutorgraph.models.asking import condense
from tutorgraph.models.chat import Models
from tutorgraph.prompts import render
from tutorgraph.store import materials
from tutorgraph.store.database import Store

_LONGEST_READ = 16_000


async def write_digests(store: Store, models: Models, learner: str) -> None:
    def next_due() -> tuple[Material, str] | None:
        with store.read(learner) as records:
            if (material := materials.first_wanting_digest(records)) is None:
                return None
            text = materials.text_of(records, material.id)
        room = min(_LONGEST_READ, models.info("fast").window // 2)
        return material, text if material.tokens <= room else extract_digest(text, room)

    def keep(material: Material, digest: str) -> None:
        with store.write(learner) as records:
            current = materials.find(records, material.id)
            # If it was marked, or partly forgotten, meanwhile, what the model read is outdated.
            kept = current.digest if current and current != material else digest
            materials.amend(records, material.id, digest=kept, wants_digest=False)

    while due := await asyncio.to_thread(next_due):
        material, text = due
        size = digest_size(material.tokens)
        reply = await condense(models, render("digest", words=size * 2 // 3), text, size)
        await asyncio.to_thread(
            keep, material, verify_digest(reply.text, text, size) or material.digest
        )
