// A program can write to these fields, so no method trusts them to agree.

struct Handle {
    idx: int
    gen: int
}

struct SlotMap<V> {
    items: [Option<V>]
    gen: [int]
    free: [int]
    count: int

    fn size(self) -> int { return self.count }

    fn is_empty(self) -> bool { return self.count == 0 }

    fn _has_slot(self, i: int) -> bool { return 0 <= i && i < self.items.len() && i < self.gen.len() }

    fn contains(self, h: Handle) -> bool { return self._has_slot(h.idx) && self.gen[h.idx] == h.gen }

    fn get(self, h: Handle) -> Option<V> {
        if self.contains(h) { return self.items[h.idx] }
        return None
    }

    fn insert(mut self, move v: V) -> Handle {
        self.count = wrapping_add(self.count, 1)
        if self.free.len() > 0 {
            let slot = self.free.remove_last()
            if self._has_slot(slot) {
                self.items[slot] = Some(v)
                return Handle { idx: slot, gen: self.gen[slot] }
            }
        }
        self.items.append(Some(v))
        self.gen.append(0)
        return Handle { idx: self.items.len() - 1, gen: 0 }
    }

    fn replace(mut self, h: Handle, move v: V) -> bool {
        if !self.contains(h) { return false }
        self.items[h.idx] = Some(v)
        return true
    }

    fn remove(mut self, h: Handle) -> bool {
        if !self.contains(h) { return false }
        self.items[h.idx] = None
        self.gen[h.idx] = wrapping_add(h.gen, 1)
        self.free.append(h.idx)
        self.count = wrapping_sub(self.count, 1)
        return true
    }

    fn values(self) -> [V] {
        var all: [V] = []
        for item in self.items {
            match item {
                case Some(v) { all.append(v) }
                case None { }
            }
        }
        return all
    }

    fn handles(self) -> [Handle] {
        var all: [Handle] = []
        for (i, item) in self.items {
            if is_some(item) && self._has_slot(i) { all.append(Handle { idx: i, gen: self.gen[i] }) }
        }
        return all
    }
}
