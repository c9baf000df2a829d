// Lomuto's partition, on a part of the array, with its frame.

// expect partition: proved
fn partition(mut xs: [int], lo: int, hi: int) -> int
    requires 0 <= lo && lo < hi && hi <= xs.len()
    //@ ensures xs.len() == old(xs.len()) && lo <= result && result < hi
    //@ ensures forall k: lo..result => xs[k] < xs[result]
    //@ ensures forall k: result..hi => xs[result] <= xs[k]
    //@ ensures forall k: 0..xs.len() => k < lo || k >= hi ==> xs[k] == old(xs[k])
    //@ ensures permutation(xs, old(xs))
{
    let pivot = xs[hi - 1]
    var cut = lo
    for j in lo..hi - 1 {
        //@ invariant xs.len() == old(xs.len()) && lo <= cut && cut <= j && xs[hi - 1] == pivot
        //@ invariant forall k: lo..cut => xs[k] < pivot
        //@ invariant forall k: cut..j => pivot <= xs[k]
        //@ invariant forall k: 0..xs.len() => k < lo || k >= hi ==> xs[k] == old(xs[k])
        //@ invariant permutation(xs, old(xs))
        if xs[j] < pivot {
            let t = xs[j]
            xs[j] = xs[cut]
            xs[cut] = t
            cut += 1
        }
    }
    xs[hi - 1] = xs[cut]
    xs[cut] = pivot
    return cut
}

// The pivot is never moved into place.
// expect partition_unplaced: refuted
fn partition_unplaced(mut xs: [int]) -> int
    requires xs.len() > 0
    //@ ensures forall k: result..xs.len() => xs[result] <= xs[k]
{
    let pivot = xs[xs.len() - 1]
    var cut = 0
    for j in 0..xs.len() - 1 {
        if xs[j] < pivot {
            let t = xs[j]
            xs[j] = xs[cut]
            xs[cut] = t
            cut += 1
        }
    }
    return cut
}
