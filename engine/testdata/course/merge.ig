// Merging two sorted arrays, and merge sort from that contract.

//@ fn sorted(xs: [int]) -> bool {
//@     return forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
//@ }

// expect merge: proved
fn merge(a: [int], b: [int]) -> [int]
    //@ requires sorted(a) && sorted(b)
    //@ ensures sorted(result)
    //@ ensures permutation(result, a + b)
{
    var out: [int] = []
    var i = 0
    var j = 0
    loop
        //@ invariant 0 <= i && i <= a.len() && 0 <= j && j <= b.len()
        //@ invariant sorted(out)
        //@ invariant i < a.len() ==> forall x in out => x <= a[i]
        //@ invariant j < b.len() ==> forall x in out => x <= b[j]
        //@ invariant permutation(out, a[0..i] + b[0..j])
        //@ decreases a.len() - i + b.len() - j
    {
        if i == a.len() && j == b.len() { break }
        if j == b.len() || i < a.len() && a[i] <= b[j] {
            out.append(a[i])
            i += 1
        } else {
            out.append(b[j])
            j += 1
        }
    }
    return out
}

// expect merge_sort: proved
fn merge_sort(xs: [int]) -> [int]
    //@ ensures sorted(result)
    //@ ensures permutation(result, xs)
    //@ decreases xs.len()
{
    if xs.len() <= 1 { return xs.clone() }
    let mid = xs.len() / 2
    //@ assert(xs == xs[0..mid] + xs[mid..xs.len()])
    return merge(merge_sort(xs.slice(0, mid)), merge_sort(xs.slice(mid, xs.len())))
}

// The middle element is in neither half.
// expect merge_sort_gap: refuted
fn merge_sort_gap(xs: [int]) -> [int]
    //@ ensures permutation(result, xs)
{
    if xs.len() <= 1 { return xs.clone() }
    let mid = xs.len() / 2
    return merge(merge_sort(xs.slice(0, mid)), merge_sort(xs.slice(mid + 1, xs.len())))
}
