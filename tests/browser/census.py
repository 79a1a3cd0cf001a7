"""Counts what a page holds on to, once its rubbish has been collected."""

WATCH = """(() => {
    const made = { contexts: [], textures: [], buffers: [], sounds: [], memories: [] };
    const after = (owner, name, note) => {
        const own = owner[name];
        owner[name] = function (...given) {
            const result = own.apply(this, given);
            note(result, this, ...given);
            return result;
        };
    };
    const keep = (kind, thing) => thing && made[kind].push(new WeakRef(thing));
    const homes = new WeakMap();
    const GL = WebGL2RenderingContext.prototype;
    after(HTMLCanvasElement.prototype, "getContext", (gl, _, kind) => {
        if (kind === "webgl2") keep("contexts", gl);
    });
    for (const [kind, name] of [["textures", "Texture"], ["buffers", "Buffer"]]) {
        after(GL, `create${name}`, (thing, gl) => {
            keep(kind, thing);
            if (thing) homes.set(thing, gl);
        });
        after(GL, `delete${name}`, (_, __, thing) => thing && homes.delete(thing));
    }
    for (const name of ["instantiate", "instantiateStreaming"]) {
        after(WebAssembly, name, async (result) => {
            const { instance = await result } = await result;
            keep("memories", instance.exports.memory);
        });
    }
    window.AudioContext = class extends AudioContext {
        constructor(...given) {
            super(...given);
            keep("sounds", this);
        }
    };
    const alive = (kind) => [...new Set(made[kind].flatMap((each) => each.deref() ?? []))];
    const isOnCard = (thing) => homes.get(thing)?.isContextLost() === false;
    const onCard = (kind) => alive(kind).filter(isOnCard);
    window.census = () => ({
        contexts: alive("contexts").length,
        live_contexts: alive("contexts").filter((gl) => !gl.isContextLost()).length,
        textures: onCard("textures").length,
        buffers: onCard("buffers").length,
        audio_contexts: alive("sounds").filter(({ state }) => state !== "closed").length,
        wasm_bytes: alive("memories").reduce((sum, { buffer }) => sum + buffer.byteLength, 0),
    });
})()"""


class Census:
    def __init__(self, page):
        """Make it before the page is opened."""
        self.page = page
        page.add_init_script(WATCH)
        self.session = page.context.new_cdp_session(page)

    def take(self):
        # What one collection frees in JavaScript lets the next free the browser's own objects.
        for _ in range(2):
            self.page.evaluate("new Promise(requestAnimationFrame)")
            self.session.send("HeapProfiler.collectGarbage")
        heap = self.session.send("Runtime.getHeapUsage")
        document = self.session.send("Memory.getDOMCounters")
        return self.page.evaluate("census()") | {
            "workers": len(self.page.workers),
            "listeners": document["jsEventListeners"],
            "nodes": document["nodes"],
            "heap_bytes": heap["usedSize"],
            "array_bytes": heap["backingStorageSize"],
        }


def visit(driver):
    """Goes in, has a toy thrown, draws, and leaves. Only then is all that was made let go."""
    driver.enter(mouse=False)
    driver.page.keyboard.press("q")
    driver.advance(1.5)
    driver.draw()
    driver.leave()
    driver.page.get_by_role("button", name="Step in", disabled=False).wait_for()
