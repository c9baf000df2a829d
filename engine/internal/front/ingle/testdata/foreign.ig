=== an unknown call whose result is unused is passed over
import "std/draw" as draw // warning: missing-import "lacks `std/draw`"
extern "c" {
    fn puts(s: string) -> i32
    fn strncmp(a: string, b: string, n: i64) -> i32
    fn getpid() -> i32
}
fn main() {
    puts("a")
    let _ = puts("b")
    draw.rect(1, 2.0, [3], None)
    draw_text("c", 1, 2)
    println(strncmp("a", "b", 1)) // output: -1
    println(getpid()) // stops: limit "getpid"
}

=== one that may change its argument is not
import "std/ui" as ui // warning: missing-import
fn main() {
    var grid = [[1]]
    ui.edit(grid[0]) // stops: limit "ui.edit"
}

=== what a lacking module gives can be used as anything
// broken: none
import "std/flare" as flare // warning: missing-import
import "std/sqlite" as sql // warning: missing-import
extern "c" { fn fread(mut into: [u8], n: i64, file: Ptr) -> i64 }
struct App { window: flare.Flare  tabs: [flare.Tab<int>]  width: f32 }
fn frame(mut app: App, file: Ptr) -> int {
    var buffer: [u8] = []
    let style = flare.Style { pad: 1, on_click: |n| n + 1 }
    app.window.theme.size += 1
    app.width = app.window.width() * 2.0 - 1.0
    if !app.window.button("ok", style) && style.pad < len(style.items) { app.tabs.append(flare.tab()) }
    for item in app.window.items { println("{item} {item.parts[0]} {u8(item) << item}") }
    let sizes: [int] = [style.a, style.b]
    return fread(buffer, -style.pad, file) + unwrap_or(style.find(), 0) + screen_width()
}
fn count(path: string) -> Result<int, string> {
    let db = sql.open(path)?
    match db.step() {
        case Row(n) if n > 0 { return Ok(n) }
        case _ { return Err("none") }
    }
}
fn bare(o: Option) -> bool { return is_some(o) } // warning: arity "`Option<int>`"
fn give() -> bool { return bare(Some(1)) }

=== a C function is still called by its signature
extern "c" { fn puts(s: string) -> i32 }
fn a() { puts(1) } // error: type
fn b() requires puts("") > 0 { } // error: contract "no effects"
fn c() { key_of(1) } // error: undefined

=== a resource is dropped once, on every path, the latest first
resource struct Lock {
    id: int
    fn drop(self) { print(self.id) }
}
resource struct Both {
    inner: Lock
    fn drop(self) { print("b") }
}
fn take(id: int) -> Option<Lock> {
    if id < 0 { return None }
    let lock = Lock { id: id }
    return Some(lock)
}
fn look(lock: Lock) -> int { return lock.id }
fn spend(move lock: Lock) { print("s") }
fn early(id: int) -> Option<int> {
    let first = take(1)?
    let second = take(id)?
    if id == 2 { spend(first) }
    return Some(0)
}
fn main() {
    for id in [-1, 2, 3] { let _ = early(id)  print(" ") }
    println("|") // output: 1 s12 31 |
    for i in 0..3 {
        var lock = Lock { id: i }
        if i == 0 { continue }
        lock = Lock { id: 9 }
        break
    }
    println("|") // output: 019|
    if false && look(Lock { id: 4 }) > 0 || look(Lock { id: 5 }) > 0 { print("i") }
    match take(6) { case Some(lock) { print("m") } case None { } }
    { let both = Both { inner: Lock { id: 7 } } }
    println("|") // output: i5m6b7|
}
