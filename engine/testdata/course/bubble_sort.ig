// Bubble sort: the sorted suffix grows, and is at least everything before it.

//@ fn sorted(xs: [int], lo: int, hi: int) -> bool
//@     requires 0 <= lo && hi <= xs.len()
//@ {
//@     return forall q: lo..hi => forall p: lo..q => xs[p] <= xs[q]
//@ }

// expect swap: proved
fn swap(mut xs: [int], i: int, j: int)
    requires 0 <= i && i < xs.len() && 0 <= j && j < xs.len()
    //@ ensures xs.len() == old(xs.len()) && xs[i] == old(xs[j]) && xs[j] == old(xs[i])
    //@ ensures forall k: 0..xs.len() => k != i && k != j ==> xs[k] == old(xs[k])
    //@ ensures permutation(xs, old(xs))
{
    let t = xs[i]
    xs[i] = xs[j]
    xs[j] = t
}

// expect bubble_sort: proved
fn bubble_sort(mut xs: [int])
    //@ ensures sorted(xs, 0, xs.len())
    //@ ensures permutation(xs, old(xs))
{
    var top = xs.len()
    loop
        //@ invariant 0 <= top && top <= xs.len()
        //@ invariant sorted(xs, top, xs.len())
        //@ invariant forall q: top..xs.len() => forall p: 0..top => xs[p] <= xs[q]
        //@ invariant permutation(xs, old(xs))
        //@ decreases top
    {
        if top == 0 { break }
        for j in 1..top {
            //@ invariant top <= xs.len() && sorted(xs, top, xs.len())
            //@ invariant forall q: top..xs.len() => forall p: 0..top => xs[p] <= xs[q]
            //@ invariant forall p: 0..j => xs[p] <= xs[j - 1]
            //@ invariant permutation(xs, old(xs))
            if xs[j - 1] > xs[j] { swap(xs, j - 1, j) }
        }
        top -= 1
    }
}

// One sweep places only the largest.
// expect one_sweep: refuted
fn one_sweep(mut xs: [int])
    //@ ensures sorted(xs, 0, xs.len())
{
    for j in 1..xs.len() {
        if xs[j - 1] > xs[j] { swap(xs, j - 1, j) }
    }
}
