// `parse` and `stringify` are in std_json.go, which knows the order of these variants.

enum Json {
    Null
    Bool(b: bool)
    Int(i: int)
    Real(r: float)
    Str(s: string)
    Arr(items: [Json])
    Obj(members: [Member])
}

struct Member {
    key: string
    value: Json
}

fn null_value() -> Json { return Null }
fn boolean(b: bool) -> Json { return Bool(b) }
fn num(i: int) -> Json { return Int(i) }
fn real(r: float) -> Json { return Real(r) }
fn str(s: string) -> Json { return Str(s) }
fn arr(items: [Json]) -> Json { return Arr(items) }
fn obj(members: [Member]) -> Json { return Obj(members) }
fn member(key: string, value: Json) -> Member { return Member { key: key, value: value } }

fn get(j: Json, key: string) -> Json {
    match j {
        case Obj(members) {
            for m in members {
                if m.key == key { return m.value }
            }
        }
        case _ { }
    }
    return Null
}

fn at(j: Json, i: int) -> Json {
    match j {
        case Arr(items) if 0 <= i && i < items.len() { return items[i] }
        case _ { return Null }
    }
}

fn length(j: Json) -> int {
    match j {
        case Arr(items) { return items.len() }
        case Obj(members) { return members.len() }
        case _ { return 0 }
    }
}

fn is_null(j: Json) -> bool {
    match j {
        case Null { return true }
        case _ { return false }
    }
}

fn as_bool(j: Json) -> bool {
    match j {
        case Bool(b) { return b }
        case _ { return false }
    }
}

fn as_int(j: Json) -> int {
    match j {
        case Int(i) { return i }
        case Real(r) { return to_int(r) }
        case _ { return 0 }
    }
}

fn as_real(j: Json) -> float {
    match j {
        case Int(i) { return to_float(i) }
        case Real(r) { return r }
        case _ { return 0.0 }
    }
}

fn as_str(j: Json) -> string {
    match j {
        case Str(s) { return s }
        case _ { return "" }
    }
}
