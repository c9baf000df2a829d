// Loops that write an array, with no invariant written.

// expect copied: proved
fn copied(xs: [int]) -> [int]
    //@ ensures result.len() == xs.len()
    //@ ensures forall k: 0..xs.len() => result[k] == xs[k]
{
    var out: [int] = []
    for x in xs { out.append(x) }
    return out
}

// expect reverse: proved
fn reverse(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 0..xs.len() => xs[k] == old(xs[xs.len() - 1 - k])
{
    let n = xs.len()
    for i in 0..n / 2 {
        let t = xs[i]
        xs[i] = xs[n - 1 - i]
        xs[n - 1 - i] = t
    }
}

// expect reverse_and_back: refuted
fn reverse_and_back(mut xs: [int])
    //@ ensures forall k: 0..xs.len() => xs[k] == old(xs[xs.len() - 1 - k])
{
    let n = xs.len()
    for i in 0..n {
        let t = xs[i]
        xs[i] = xs[n - 1 - i]
        xs[n - 1 - i] = t
    }
}

// expect accumulate: proved
fn accumulate(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 1..xs.len() => xs[k] == xs[k - 1] + old(xs[k])
{
    for i in 1..xs.len() { xs[i] += xs[i - 1] }
}

// expect clear_even_places: proved
fn clear_even_places(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 0..xs.len() => k % 2 == 0 ==> xs[k] == 0
    //@ ensures forall k: 0..xs.len() => k % 2 == 1 ==> xs[k] == old(xs[k])
{
    var i = 0
    loop {
        if i >= xs.len() { break }
        xs[i] = 0
        i += 2
    }
}

// expect positives: proved
fn positives(xs: [int]) -> [int]
    //@ ensures forall x in result => x > 0
    //@ ensures forall y in xs => y > 0 ==> exists x in result => x == y
{
    var out: [int] = []
    for x in xs {
        if x > 0 { out.append(x) }
    }
    return out
}

// expect triangles: proved
fn triangles(n: int) -> [int]
    requires 0 <= n && n <= 1000000
    //@ ensures result.len() == n + 1 && 2 * result[n] == n * (n + 1)
{
    var steps: [int] = []
    for i in 0..n { steps.append(i + 1) }
    var out = [0]
    for i in 0..n { out.append(out[i] + steps[i]) }
    return out
}

// expect stairs: proved
fn stairs(mut xs: [int], rise: int)
    //@ ensures xs.len() == old(xs.len())
    //@ ensures xs.len() > 0 ==> xs[0] == old(xs[0]) + xs.len() * rise
{
    for i in 0..xs.len() {
        for j in 0..i + 1 { xs[j] += rise }
    }
}

// Every small run agrees with the claim.
// expect ones_at_first: refuted
fn ones_at_first(n: int) -> [int]
    requires 0 <= n && n <= 100
    //@ ensures forall x in result => x == 1
{
    var out: [int] = []
    for i in 0..n { out.append(1 + i / 40) }
    return out
}

// No run is small.
// expect long_table: proved
fn long_table(mut xs: [int])
    requires xs.len() == 5000
    //@ ensures forall k: 0..5000 => xs[k] == 3 * k + 1
{
    for i in 0..5000 { xs[i] = 3 * i }
    for i in 0..5000 { xs[i] += 1 }
}

// expect selection_sort: proved
fn selection_sort(mut xs: [int])
    //@ ensures forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures permutation(xs, old(xs))
{
    for i in 0..xs.len() {
        var least = i
        for j in i + 1..xs.len() {
            if xs[j] < xs[least] { least = j }
        }
        let t = xs[i]
        xs[i] = xs[least]
        xs[least] = t
    }
}

// expect selection_sort_skipping: refuted
fn selection_sort_skipping(mut xs: [int])
    //@ ensures forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
{
    for i in 0..xs.len() {
        var least = i
        for j in i + 2..xs.len() {
            if xs[j] < xs[least] { least = j }
        }
        let t = xs[i]
        xs[i] = xs[least]
        xs[least] = t
    }
}

// expect insertion_sort: proved
fn insertion_sort(mut xs: [int])
    //@ ensures forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures permutation(xs, old(xs))
{
    for i in 1..xs.len() {
        let key = xs[i]
        var j = i - 1
        loop {
            if j < 0 || xs[j] <= key { break }
            xs[j + 1] = xs[j]
            j -= 1
        }
        xs[j + 1] = key
    }
}

// expect bubble_sort: proved
fn bubble_sort(mut xs: [int])
    //@ ensures forall k: 1..xs.len() => xs[k - 1] >= xs[k]
    //@ ensures permutation(xs, old(xs))
{
    let n = xs.len()
    for i in 0..n {
        for j in 0..n - 1 - i {
            if xs[j] < xs[j + 1] {
                let t = xs[j]
                xs[j] = xs[j + 1]
                xs[j + 1] = t
            }
        }
    }
}

// expect split_at: proved
fn split_at(mut xs: [int], pivot: int) -> int
    //@ ensures 0 <= result && result <= xs.len()
    //@ ensures forall k: 0..result => xs[k] < pivot
    //@ ensures forall k: result..xs.len() => xs[k] >= pivot
    //@ ensures permutation(xs, old(xs))
{
    var cut = 0
    for i in 0..xs.len() {
        if xs[i] < pivot {
            let t = xs[i]
            xs[i] = xs[cut]
            xs[cut] = t
            cut += 1
        }
    }
    return cut
}

// expect sweep_until_calm: proved
fn sweep_until_calm(mut xs: [int])
    //@ ensures forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
{
    var moved = true
    loop {
        if !moved { break }
        moved = false
        for i in 1..xs.len() {
            if xs[i - 1] > xs[i] {
                let t = xs[i]
                xs[i] = xs[i - 1]
                xs[i - 1] = t
                moved = true
            }
        }
    }
}

// Every small run agrees with the closed form.
// expect squares_but_one: unproved squares_but_one(3000)
fn squares_but_one(n: int) -> int
    requires 0 <= n && n <= 1000000
    ensures result == n * n
{
    var odd: [int] = []
    for i in 0..n {
        if i == 2718 { odd.append(0) } else { odd.append(2 * i + 1) }
    }
    var s = 0
    for x in odd { s += x }
    return s
}
