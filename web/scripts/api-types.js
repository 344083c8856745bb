// Reads an OpenAPI document on stdin, and writes its TypeScript types on stdout.
import { json } from "node:stream/consumers";
import generate, { astToString } from "openapi-typescript";

const types = await generate(await json(process.stdin), { defaultNonNullable: false });
process.stdout.write("// Generated from the server's OpenAPI document by `npm run types`.\n");
process.stdout.write(astToString(types, { formatOptions: { removeComments: true } }));
