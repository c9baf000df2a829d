// A loop that reverses a list of our own, against the recursive definition.

enum List {
    Nil
    Cons(head: int, tail: List)
}

//@ fn app(a: List, b: List) -> List {
//@     match a {
//@         case Nil { return b }
//@         case Cons(x, rest) { return Cons(x, app(rest, b)) }
//@     }
//@ }

//@ fn rev(a: List) -> List {
//@     match a {
//@         case Nil { return Nil }
//@         case Cons(x, rest) { return app(rev(rest), Cons(x, Nil)) }
//@     }
//@ }

// expect app_nil: proved
//@ fn app_nil(a: List) -> bool
//@     ensures app(a, Nil) == a
//@ { return true }

// expect app_assoc: proved
//@ fn app_assoc(a: List, b: List, c: List) -> bool
//@     ensures app(app(a, b), c) == app(a, app(b, c))
//@ { return true }

// expect reverse: proved
fn reverse(list: List) -> List
    //@ ensures result == rev(list)
{
    var done = Nil
    var rest = list
    //@ use app_nil(rev(list))
    loop
        //@ invariant app(rev(rest), done) == rev(list)
        //@ decreases rest
    {
        match rest {
            case Nil { return done }
            case Cons(x, tail) {
                //@ use app_assoc(rev(tail), Cons(x, Nil), done)
                done = Cons(x, done)
                rest = tail
            }
        }
    }
}

// expect app_commutes: refuted
//@ fn app_commutes(a: List, b: List) -> bool
//@     ensures app(a, b) == app(b, a)
//@ { return true }
