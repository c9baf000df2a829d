const GZIP_FIRST_BYTE = 0x1f;

/** Gives the engine's module from the answer for its `.wasm.gz`, which only some hosts have the browser unzip. */
export async function unzipped(response: Response): Promise<Response> {
  const reader = response.clone().body?.getReader();
  const isZipped = (await reader?.read())?.value?.[0] === GZIP_FIRST_BYTE;
  reader?.cancel().catch(() => {});
  // A browser keeps compiled code only for a response that it fetched itself.
  if (!isZipped && response.headers.get("Content-Type") === "application/wasm") return response;
  const body = isZipped ? response.body?.pipeThrough(new DecompressionStream("gzip")) : response.body;
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}
