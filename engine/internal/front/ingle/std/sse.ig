import "std/string" as str

struct Event {
    name: string
    data: string
}

struct Decoder {
    buf: string

    fn feed(mut self, chunk: string) -> [Event] {
        var finished = (self.buf + chunk).split("\n\n")
        self.buf = finished.remove_last()
        var events: [Event] = []
        for text in finished {
            let event = _event(text)
            if event.name != "" || event.data != "" { events.append(event) }
        }
        return events
    }
}

fn decoder() -> Decoder { return Decoder { buf: "" } }

// The value of a line that starts with the field, less one space.
fn _field(line: string, field: string) -> Option<string> {
    for prefix in ["{field}: ", "{field}:"] {
        if str.starts_with(line, prefix) { return Some(byte_slice(line, prefix.len(), line.len())) }
    }
    return None
}

fn _event(text: string) -> Event {
    var event = Event { name: "", data: "" }
    for line in text.split("\n") {
        event.name = unwrap_or(_field(line, "event"), event.name)
        match _field(line, "data") {
            case Some(more) if event.data != "" { event.data = "{event.data}\n{more}" }
            case Some(first) { event.data = first }
            case None { }
        }
    }
    return event
}
