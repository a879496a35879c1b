//! Reads dice notation, and refuses a roll that never ends or is too large before anything long is counted.
//!
//! ```text
//! sum      = product (("+" | "-") product)*
//! product  = factor ("*" factor)*
//! factor   = ("+" | "-")* (number | "(" sum ")" | ("max" | "min") "(" sums ")" | (dice | "{" sums "}") modifier*)
//! dice     = number? "d" (number | "%" | "F" | "{" numbers "}")
//! ```

use num_rational::Ratio;
use num_traits::{ToPrimitive, Zero};

use super::notation::{DiceNotation, Die, Faces, Modifier, Pool, Term, Test};
use super::size::{self, Size};
use super::totals::Ways;
use crate::error::{Fault, quoted, with_commas};

const EXAMPLES: &str = "write dice as in d6, 2d6+1d8-1, 4d6dl1, 2d20kh, 3d6!, 2d6ro=1 or 6d10>=7";

/// What other rollers read and we do not: how it starts, its name, and what to write in its place.
const UNREAD: &[(&[&str], &str, &str)] = &[
    (&["/", "÷", "%", "^", "*"], "a division or a power", "work it out from `outcome` with `compute`"),
    (&["."], "a number that is not whole", "roll whole numbers, and scale `outcome` with `compute`"),
    (&["p"], "a penetrating explosion", "use a plain explosion, as in 3d6!, or give the roll as `weights`"),
    (&["cs", "cf"], "a mark for critical rolls", "leave it out; to count successes, write a test, as in 6d10>=7"),
    (&["f"], "a count of failures", "give the dice their worth as faces, as in 6d{-1,0,0,0,1,1}"),
    (&["mi", "ma"], "a short form of min or max", "spell it out, as in 3d6min2"),
    (&["x", "e"], "a letter that explodes in some rollers", "write ! to explode, as in 3d6!, or * to multiply"),
    (&["s"], "a sort of the dice", "leave it out, since it does not change the total"),
    (&["u", "m"], "a rule on dice that match", "give the roll as `weights`"),
    (&["d"], "a rolled number of dice", "list a roll for each number of dice"),
    (&["<", ">", "="], "a test of a total", "a test counts dice; for a total, read `at_least` or `at_most`"),
    (&["[", "#"], "a label", "leave it out"),
];

const MOST_BRACKETS: usize = 20;

/// An explosion stops once the chance of going on is under this.
const NEGLIGIBLE: f64 = 1e-15;

/// A die that is rolled again is weighed as it is read, to learn its range. This keeps the reading quick.
const MOST_STEPS_TO_READ: u64 = 20_000_000;

/// Each fault's cause goes on from the roll's text.
type Read<T> = Result<T, Fault>;

impl DiceNotation {
    /// Reads a roll, in any case and with any spaces around its signs.
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        // Word processors turn a hyphen into one of the longer two, and keyboards have signs of their own.
        let plain =
            text.to_lowercase().replace(['−', '–'], "-").replace('×', "*").replace('≥', ">=").replace('≤', "<=");
        let mut parser = Parser { rest: &plain, open_brackets: 0, steps_to_read: 0 };
        let read = parser.sum().and_then(|roll| if parser.rest.trim().is_empty() { Ok(roll) } else { parser.refuse() });
        read.map_err(|fault| Fault::new(format!("{} {}", quoted(text), fault.cause), fault.fix))
    }

    fn within_limits(term: Term, size: Size) -> Read<Self> {
        check_limits(size).map(|()| Self { term, size })
    }
}

struct Parser<'a> {
    rest: &'a str,
    open_brackets: usize,
    steps_to_read: u64,
}

impl Parser<'_> {
    /// Moves past this text, if it comes next.
    fn take(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// The same after any spaces. Only signs may have those, since `4d6 d2` is more likely a lost `+` than a drop.
    fn take_sign(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Says why the reading stops here.
    fn refuse<T>(&self) -> Read<T> {
        let rest = self.rest.trim_start();
        let is_attached = rest.len() == self.rest.len() || !rest.starts_with(char::is_alphabetic);
        let unread =
            UNREAD.iter().find(|(starts, ..)| is_attached && starts.iter().any(|start| rest.starts_with(start)));
        Err(match unread {
            Some((_, name, fix)) => {
                Fault::new(format!("has {name} at {}, which oddsmith does not read", quoted(rest)), *fix)
            }
            None if rest.is_empty() => Fault::new("stops short", EXAMPLES),
            None => Fault::new(format!("is not dice notation from {} on", quoted(rest)), EXAMPLES),
        })
    }

    fn digits(&mut self) -> Read<Option<i64>> {
        let (digits, rest) =
            self.rest.split_at(self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len()));
        self.rest = rest;
        match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number) if number <= DiceNotation::LARGEST => Ok(Some(number)),
            _ => Err(too_large("has a number")),
        }
    }

    fn signed_number(&mut self) -> Read<i64> {
        let sign = if self.take_sign("-") { -1 } else { 1 };
        self.rest = self.rest.trim_start();
        self.digits()?.map_or_else(|| self.refuse(), |number| Ok(sign * number))
    }

    /// One item or more, up to and past the closing bracket.
    fn list<T>(&mut self, closing: &str, item: fn(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        self.open_brackets += 1;
        if self.open_brackets > MOST_BRACKETS {
            return Err(Fault::new(format!("has brackets over the limit of {MOST_BRACKETS} deep"), "nest fewer"));
        }
        let mut items = vec![item(self)?];
        while self.take_sign(",") {
            items.push(item(self)?);
        }
        self.open_brackets -= 1;
        if self.take_sign(closing) { Ok(items) } else { self.refuse() }
    }

    fn sum(&mut self) -> Read<DiceNotation> {
        let first = self.product()?;
        let (mut terms, mut size) = (vec![first.term], first.size);
        // The sign is left for the factor to read.
        while self.rest.trim_start().starts_with(['+', '-']) {
            let next = self.product()?;
            size = size::of_sum(size, &next);
            check_limits(size)?;
            terms.push(next.term);
        }
        Ok(DiceNotation { term: if terms.len() == 1 { terms.remove(0) } else { Term::Sum(terms) }, size })
    }

    fn product(&mut self) -> Read<DiceNotation> {
        let first = self.factor()?;
        let (mut factors, mut size) = (vec![first.term], first.size);
        while self.take_sign("*") {
            let next = self.factor()?;
            size = size::of_product(size, next.size);
            check_limits(size)?;
            factors.push(next.term);
        }
        Ok(DiceNotation { term: if factors.len() == 1 { factors.remove(0) } else { Term::Product(factors) }, size })
    }

    fn factor(&mut self) -> Read<DiceNotation> {
        let (signs, rest) = self.rest.split_at(self.rest.find(|c| !"+- ".contains(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        let DiceNotation { term, size } = self.unsigned()?;
        if signs.matches('-').count() % 2 == 0 {
            return Ok(DiceNotation { term, size });
        }
        let size = Size { lowest: -size.highest, highest: -size.lowest, ..size };
        Ok(DiceNotation { term: Term::Negative(Box::new(term)), size })
    }

    fn unsigned(&mut self) -> Read<DiceNotation> {
        if self.take("(") {
            let [roll] = <[_; 1]>::try_from(self.list(")", Self::sum)?)
                .map_err(|_| Fault::new("has a list in round brackets", "write max(d6,d10), or {d6,d10}kh1"))?;
            return Ok(roll);
        }
        let pool = if let Some(dropped_end) = ["max(", "min("].iter().position(|function| self.take(function)) {
            let mut pool = group(self.list(")", Self::sum)?);
            pool.dropped[dropped_end] = pool.dice() - 1;
            pool
        } else if self.take("{") {
            let members = self.list("}", Self::sum)?;
            let pool = if let [only] = &members[..] { dice_of(&only.term)? } else { group(members) };
            self.modified(pool)?
        } else {
            match (self.digits()?, self.take("d")) {
                (Some(0), true) => {
                    return Err(Fault::new("rolls 0 dice", "roll at least one die, or leave the term out"));
                }
                (count, true) => {
                    let die = self.die()?;
                    self.modified(pool_of(vec![(count.unwrap_or(1) as u64, die)]))?
                }
                (Some(number), false) => {
                    let size = Size { lowest: number, highest: number, ..Size::default() };
                    return Ok(DiceNotation { term: Term::Number(number), size });
                }
                (None, false) => return self.refuse(),
            }
        };
        check_limits(Size {
            dice: pool.kinds.iter().map(|(count, die)| count * die.size.dice.max(1)).sum(),
            ..Size::default()
        })?;
        let size = size::of_pool(&pool);
        DiceNotation::within_limits(Term::Pool(pool), size)
    }

    fn die(&mut self) -> Read<Die> {
        let range = |lowest, highest| (Faces::Range { lowest, highest }, lowest, highest, highest - lowest + 1);
        let (faces, lowest, highest, count) = match self.digits()? {
            Some(0) => return Err(Fault::new("has a die with no faces", "give each die at least one face")),
            Some(faces) => range(1, faces),
            None if self.take("%") => range(1, 100),
            None if self.take("f") => range(-1, 1),
            None if self.take("{") => {
                let mut faces = self.list("}", Self::signed_number)?;
                faces.sort_unstable();
                let (lowest, highest, count) = (faces[0], faces[faces.len() - 1], faces.len() as i64);
                (Faces::Listed(faces), lowest, highest, count)
            }
            None => return Err(Fault::new("has a `d` with no number of faces", EXAMPLES)),
        };
        let bits = (count as u64).next_power_of_two().ilog2().into();
        let size = Size { lowest, highest, dice: 1, throws: 1, bits, steps: 0 };
        check_limits(size).map(|()| Die { faces, modifiers: Vec::new(), size })
    }

    /// Applies the modifiers that follow some dice, in written order. A count of successes is the last.
    fn modified(&mut self, mut pool: Pool) -> Read<Pool> {
        loop {
            // The end that each word drops from, and whether its count is of those kept.
            let drops =
                [("kh", 0, true), ("kl", 1, true), ("k", 0, true), ("dh", 1, false), ("dl", 0, false), ("d", 0, false)];
            if let Some((_, end, keeps)) = drops.into_iter().find(|(word, ..)| self.take(word)) {
                let count = self.digits()?.unwrap_or(1) as u64;
                drop_dice(&mut pool, end, count, keeps)?;
            } else if let Some(end) = ["-l", "-h", "- l", "- h"].iter().position(|word| self.take_sign(word)) {
                let count = self.digits()?.unwrap_or(1) as u64;
                drop_dice(&mut pool, end % 2, count, false)?;
            } else if self.take("min") {
                let least = self.signed_number()?;
                self.modify(&mut pool, |_| Modifier::Min(least))?;
            } else if self.take("max") {
                let most = self.signed_number()?;
                self.modify(&mut pool, |_| Modifier::Max(most))?;
            } else if self.take("r") {
                let reroll = if self.take("o") { Modifier::RerollOnce } else { Modifier::Reroll };
                let test = self.test_or_face()?;
                let test =
                    test.ok_or_else(|| Fault::new("does not say what to reroll", "add a test, as in 2d6ro=1"))?;
                self.modify(&mut pool, |_| reroll(test))?;
            } else if self.take("!!") || self.take("!") {
                let test = self.test_or_face()?;
                let explode = |die: &Die| Modifier::Explode {
                    test: test.unwrap_or(Test::Exactly(die.size.highest)),
                    most_rolls: 0,
                };
                self.modify(&mut pool, explode)?;
            } else {
                if let Some(test) = self.test()? {
                    self.modify(&mut pool, |_| Modifier::Success(test))?;
                }
                return Ok(pool);
            }
        }
    }

    fn test(&mut self) -> Read<Option<Test>> {
        let Some(sign) = [">=", "<=", ">", "<", "="].into_iter().find(|sign| self.take_sign(sign)) else {
            return Ok(None);
        };
        let target = self.signed_number()?;
        Ok(Some(match sign {
            ">=" => Test::AtLeast(target),
            ">" => Test::AtLeast(target + 1),
            "<=" => Test::AtMost(target),
            "<" => Test::AtMost(target - 1),
            _ => Test::Exactly(target),
        }))
    }

    /// Every roller reads `r1` as `r=1`.
    fn test_or_face(&mut self) -> Read<Option<Test>> {
        self.digits()?.map_or_else(|| self.test(), |face| Ok(Some(Test::Exactly(face))))
    }

    /// Gives each kind of die in a pool one more modifier.
    fn modify(&mut self, pool: &mut Pool, modifier_for: impl Fn(&Die) -> Modifier) -> Read<()> {
        let is_late =
            pool.late_modifiers > 0 || (pool.dropped != [0, 0] && !modifier_for(&pool.kinds[0].1).keeps_order());
        if is_late && pool.kinds.len() > 1 {
            return Err(Fault::new("drops some unlike dice, and then tests the rest", "test them first, or use >="));
        }
        pool.late_modifiers += usize::from(is_late);
        for (_, die) in &mut pool.kinds {
            let modifier = modifier_for(die);
            match (&die.faces, modifier.map(die.size.lowest).zip(modifier.map(die.size.highest))) {
                (_, Some(ends)) => map_range(die, modifier, ends),
                (Faces::Roll(_), None) => {
                    return Err(Fault::new("rolls the members of a group again", "put the modifier on each die in it"));
                }
                (_, None) => self.add_roll_again(die, modifier)?,
            }
        }
        Ok(())
    }

    fn add_roll_again(&mut self, die: &mut Die, mut modifier: Modifier) -> Read<()> {
        let (Modifier::RerollOnce(test) | Modifier::Reroll(test) | Modifier::Explode { test, .. }) = modifier else {
            unreachable!("the others map a die's values")
        };
        self.spend(die.size.steps + die.size.outcomes())?;
        let ways = Ways::of_die(&die.faces, &die.modifiers);
        let (passing, failing) = ways.split(test);
        if failing.total().is_zero() && !matches!(modifier, Modifier::RerollOnce(_)) {
            return Err(Fault::new("never ends, since every face is rolled again", "use a test that some face fails"));
        }
        let share = |part: &Ways| Ratio::new_raw(part.total(), ways.total()).to_f64().expect("a chance is a number");
        let mut steps = die.size.outcomes() * die.size.words().pow(2) * 4;
        if let Modifier::Explode { most_rolls, .. } = &mut modifier {
            let (passes, mut goes_on) = (share(&passing), 1.0);
            while goes_on >= NEGLIGIBLE && *most_rolls <= DiceNotation::MOST_DICE {
                (goes_on, *most_rolls) = (goes_on * passes, *most_rolls + 1);
            }
            if *most_rolls > DiceNotation::MOST_DICE {
                let cause =
                    format!("explodes so often that a die passes the limit of {} rolls", DiceNotation::MOST_DICE);
                return Err(Fault::new(cause, "explode on fewer faces"));
            }
            let reach = *most_rolls * (die.size.lowest.min(0).abs_diff(die.size.highest.max(0)) + 1);
            let products = *most_rolls * passing.count_possible() * reach / 2;
            steps += products.saturating_mul(die.size.words() * (1 + *most_rolls * die.size.bits / 128));
        }
        self.spend(steps)?;
        let after = ways.modified(modifier, &ways);
        let throws = if matches!(modifier, Modifier::RerollOnce(_)) { 2.0 } else { (1.0 / share(&failing)).ceil() };
        die.modifiers.push(modifier);
        die.size = Size {
            lowest: after.lowest(),
            highest: after.highest(),
            dice: 1,
            throws: die.size.throws.saturating_mul(throws as u64),
            bits: after.total().bits(),
            steps: die.size.steps + steps,
        };
        check_limits(die.size)
    }

    fn spend(&mut self, steps: u64) -> Read<()> {
        self.steps_to_read = self.steps_to_read.saturating_add(steps);
        if self.steps_to_read <= MOST_STEPS_TO_READ {
            return Ok(());
        }
        let cause =
            format!("rolls dice again in ways that pass the limit of {} steps", with_commas(MOST_STEPS_TO_READ));
        Err(Fault::new(cause, "use fewer faces, or roll fewer of them again"))
    }
}

/// Adds a modifier that rolls nothing, given what it makes of the die's lowest and highest value.
fn map_range(die: &mut Die, modifier: Modifier, (of_lowest, of_highest): (i64, i64)) {
    let Size { lowest, highest, .. } = die.size;
    let is_hit = matches!(modifier, Modifier::Success(Test::Exactly(target)) if (lowest..=highest).contains(&target));
    die.size.steps += die.size.outcomes() * die.size.words();
    die.size.lowest = of_lowest.min(of_highest);
    die.size.highest = if is_hit { 1 } else { of_lowest.max(of_highest) };
    die.modifiers.push(modifier);
}

/// Drops more dice from the lowest end, 0, or from the highest: `count` of them, or all but `count`.
fn drop_dice(pool: &mut Pool, end: usize, count: u64, keeps: bool) -> Read<()> {
    if pool.late_modifiers > 0 {
        return Err(Fault::new("drops dice, rolls some again, and drops more", "put the rerolls before the drops"));
    }
    let (dice, verb) = (pool.kept(), if keeps { "keeps" } else { "drops" });
    let kept = if keeps { count } else { dice.saturating_sub(count) };
    if kept == 0 || kept > dice {
        return Err(match pool.kinds[0].1.faces {
            Faces::Roll(_) => Fault::new(
                format!("{verb} {count} of the {dice} totals in a group"),
                "to choose among their dice, join them with +, as in {4d4+4d8}kh5",
            ),
            _ => Fault::new(
                format!("{verb} {count} of {dice} dice"),
                "keep at least one die, and no more than are rolled",
            ),
        });
    }
    pool.dropped[end] += dice - kept;
    Ok(())
}

fn pool_of(kinds: Vec<(u64, Die)>) -> Pool {
    Pool { kinds, dropped: [0, 0], late_modifiers: 0 }
}

/// A group with commas chooses among its members' totals.
fn group(members: Vec<DiceNotation>) -> Pool {
    let as_die = |DiceNotation { term, size }| Die { faces: Faces::Roll(Box::new(term)), modifiers: Vec::new(), size };
    pool_of(members.into_iter().map(|member| (1, as_die(member))).collect())
}

/// A group with one member chooses among that member's dice.
fn dice_of(member: &Term) -> Read<Pool> {
    let terms = if let Term::Sum(terms) = member { terms } else { std::slice::from_ref(member) };
    let kinds = |term: &Term| match term {
        Term::Pool(pool) if pool.dropped == [0, 0] => Ok(pool.kinds.clone()),
        _ => Err(Fault::new(
            "has a group of one member that is not a plain sum of dice",
            "part its totals with commas, as in {2d6+1,d12}kh1, or add dice alone, as in {2d6+d12}kh2",
        )),
    };
    Ok(pool_of(terms.iter().map(kinds).collect::<Read<Vec<_>>>()?.concat()))
}

fn check_limits(size: Size) -> Read<()> {
    let over = |verb: &str, count: u64, what: &str, limit: u64| {
        format!("{verb} {} {what}, over the limit of {}", with_commas(count), with_commas(limit))
    };
    if size.dice > DiceNotation::MOST_DICE {
        return Err(Fault::new(over("rolls", size.dice, "dice", DiceNotation::MOST_DICE), "roll fewer dice"));
    }
    if size.lowest < -DiceNotation::LARGEST || size.highest > DiceNotation::LARGEST {
        return Err(too_large("can come to a number"));
    }
    if size.outcomes() > DiceNotation::MOST_OUTCOMES {
        let cause = over("has", size.outcomes(), "outcomes", DiceNotation::MOST_OUTCOMES);
        return Err(Fault::new(cause, "use fewer dice or fewer faces"));
    }
    Ok(())
}

fn too_large(what: &str) -> Fault {
    let cause = format!("{what} beyond the limit of ±{}", with_commas(DiceNotation::LARGEST as u64));
    Fault::new(cause, "use smaller numbers or fewer dice")
}
