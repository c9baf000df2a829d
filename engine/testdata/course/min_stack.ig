// A stack that knows its least element, from a quantified invariant on its type.

struct MinStack {
    items: [int]
    least: [int]
    //@ invariant self.items.len() == self.least.len()
    //@ invariant forall q: 0..self.items.len() => forall p: 0..q + 1 => self.least[q] <= self.items[p]
    //@ invariant forall q: 0..self.items.len() => exists p: 0..q + 1 => self.least[q] == self.items[p]

    // expect MinStack.push: proved
    fn push(mut self, x: int)
        //@ ensures self.items == old(self.items) + [x]
    {
        var low = x
        if self.least.len() > 0 && self.least[self.least.len() - 1] < x { low = self.least[self.least.len() - 1] }
        self.items.append(x)
        self.least.append(low)
    }

    // expect MinStack.pop: proved
    fn pop(mut self) -> int
        requires self.items.len() > 0
        //@ ensures old(self.items) == self.items + [result]
    {
        let _ = self.least.remove_last()
        return self.items.remove_last()
    }

    // expect MinStack.min: proved
    fn min(self) -> int
        requires self.items.len() > 0
        //@ ensures forall x in self.items => result <= x
        //@ ensures exists x in self.items => result == x
    {
        return self.least[self.least.len() - 1]
    }

    // expect MinStack.push_blindly: refuted
    fn push_blindly(mut self, x: int) {
        self.items.append(x)
        self.least.append(x)
    }
}
