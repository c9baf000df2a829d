// A bounded queue in a ring, with an invariant on its type and a view for its clients.

struct Queue {
    cells: [int]
    head: int
    count: int
    //@ invariant 0 <= self.head && self.head < self.cells.len()
    //@ invariant 0 <= self.count && self.count <= self.cells.len()

    // expect Queue.slot: proved
    fn slot(self, k: int) -> int
        requires 0 <= k && k <= self.cells.len()
        ensures 0 <= result && result < self.cells.len()
    {
        if self.head + k < self.cells.len() { return self.head + k }
        return self.head + k - self.cells.len()
    }

    //@ fn at(self, k: int) -> int
    //@     requires 0 <= k && k < self.count
    //@ {
    //@     return self.cells[self.slot(k)]
    //@ }

    // expect Queue.push: proved
    fn push(mut self, x: int)
        requires self.count < self.cells.len()
        //@ ensures self.count == old(self.count) + 1 && self.cells.len() == old(self.cells.len())
        //@ ensures self.at(self.count - 1) == x
        //@ ensures forall k: 0..old(self.count) => self.at(k) == old(self.at(k))
    {
        let tail = self.slot(self.count)
        self.cells[tail] = x
        self.count += 1
    }

    // expect Queue.pop: proved
    fn pop(mut self) -> int
        requires self.count > 0
        //@ ensures result == old(self.at(0)) && self.count == old(self.count) - 1
        //@ ensures forall k: 0..self.count => self.at(k) == old(self.at(k + 1))
    {
        let x = self.cells[self.head]
        self.head = self.slot(1)
        self.count -= 1
        return x
    }

    // The head walks off the end.
    // expect Queue.skip: refuted
    fn skip(mut self)
        requires self.count > 0
    {
        self.head += 1
        self.count -= 1
    }
}

// expect first_in_first_out: proved
fn first_in_first_out(a: int, b: int) -> int
    ensures result == a
{
    var q = Queue { cells: [0, 0, 0], head: 2, count: 0 }
    q.push(a)
    q.push(b)
    return q.pop()
}
