// Something for rustc to compile: generic code that keeps LLVM busy for a second.
use std::collections::{BTreeMap, HashMap};
use std::io::BufRead;

fn main() {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        for word in line.split_whitespace() {
            *counts.entry(word.to_lowercase()).or_default() += 1;
        }
    }
    let mut by_count: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (word, count) in counts {
        by_count.entry(count).or_default().push(word);
    }
    for (count, mut words) in by_count {
        words.sort();
        println!("{count} {words:?}");
    }
}
