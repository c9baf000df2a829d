// Filtering, with a ghost array of where each kept element came from; and a ghost witness for an `exists`.

// expect positives: proved
fn positives(xs: [int]) -> [int]
    //@ ensures forall x in result => x > 0
    //@ ensures forall x in result => exists y in xs => x == y
    //@ ensures forall y in xs => y > 0 ==> exists x in result => x == y
{
    var out: [int] = []
    //@ var origin: [int] = []
    for (i, y) in xs {
        //@ invariant origin.len() == out.len()
        //@ invariant forall k: 0..out.len() => 0 <= origin[k] && origin[k] < i && out[k] == xs[origin[k]] && out[k] > 0
        //@ invariant forall j: 0..i => xs[j] > 0 ==> exists x in out => x == xs[j]
        if y > 0 {
            out.append(y)
            //@ origin.append(i)
        }
    }
    return out
}

// expect best_gain: proved
fn best_gain(prices: [int]) -> int
    requires prices.len() > 0
    //@ ensures forall q: 0..prices.len() => forall p: 0..q + 1 => prices[q] - prices[p] <= result
    //@ ensures exists q: 0..prices.len() => exists p: 0..q + 1 => prices[q] - prices[p] == result
{
    var low = prices[0]
    var best = 0
    //@ var low_at = 0
    //@ var buy = 0
    //@ var sell = 0
    for i in 1..prices.len() {
        //@ invariant 0 <= low_at && low_at < i && prices[low_at] == low
        //@ invariant 0 <= buy && buy <= sell && sell < i && best == prices[sell] - prices[buy]
        //@ invariant forall p: 0..i => low <= prices[p]
        //@ invariant forall q: 0..i => forall p: 0..q + 1 => prices[q] - prices[p] <= best
        if prices[i] < low {
            low = prices[i]
            //@ low_at = i
        }
        if prices[i] - low > best {
            best = prices[i] - low
            //@ buy = low_at
            //@ sell = i
        }
    }
    return best
}

// Sells before it buys.
// expect spread: refuted
fn spread(prices: [int]) -> int
    requires prices.len() > 0
    //@ ensures exists q: 0..prices.len() => exists p: 0..q + 1 => prices[q] - prices[p] == result
{
    var low = prices[0]
    var high = prices[0]
    for price in prices {
        if price < low { low = price }
        if price > high { high = price }
    }
    return high - low
}
