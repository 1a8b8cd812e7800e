//! The bytes of strings, which words refer to by handle.
//!
//! A handle names a buffer and the length of a prefix of it. Buffers only grow, so appending to a
//! string that fills its buffer needs no copy, and building a string piece by piece takes linear
//! time. A buffer is freed when no word of the machine looks like a handle to it.

use rustc_hash::FxHashSet;

use super::Trap;
use crate::limits;

/// A handle is, from its high end: this tag, 28 bits of buffer number, and 31 bits of length.
const TAG: u64 = 0b10110;
const LENGTH_BITS: u32 = 31;
const BUFFER_BITS: u32 = 28;
/// What a buffer costs besides its bytes. It keeps the number of buffers within `BUFFER_BITS`.
const BUFFER_OVERHEAD: usize = 32;

#[derive(Clone, Default)]
pub struct Strings {
    buffers: Vec<Vec<u8>>,
    /// The buffers that hold the program's literals, which are never changed or freed.
    literals: FxHashSet<usize>,
    free: Vec<usize>,
    /// The cost of the buffers that are not free, and what it may reach before the next collection.
    cost: usize,
    collect_at: usize,
}

fn handle(buffer: usize, length: usize) -> u64 {
    (TAG << BUFFER_BITS | buffer as u64) << LENGTH_BITS | length as u64
}

fn buffer_of(handle: u64) -> usize {
    (handle >> LENGTH_BITS) as usize & ((1 << BUFFER_BITS) - 1)
}

impl Strings {
    pub fn literal(&mut self, text: &str) -> u64 {
        let buffer = self.buffers.len();
        self.buffers.push(text.as_bytes().to_vec());
        self.literals.insert(buffer);
        handle(buffer, text.len())
    }

    pub fn get(&self, handle: u64) -> &[u8] {
        &self.buffers[buffer_of(handle)][..handle as usize & ((1 << LENGTH_BITS) - 1)]
    }

    /// Makes sure that `bytes` more will fit, freeing what none of `roots` refers to if it is time.
    pub fn make_room(
        &mut self,
        bytes: usize,
        roots: impl Iterator<Item = u64>,
    ) -> Result<(), Trap> {
        if self.cost + bytes <= self.collect_at {
            return Ok(());
        }
        let mut live = vec![false; self.buffers.len()];
        let mut root_bytes = 0;
        for word in roots {
            root_bytes += 8;
            if let (TAG, Some(live)) =
                (word >> (BUFFER_BITS + LENGTH_BITS), live.get_mut(buffer_of(word)))
            {
                *live = true;
            }
        }
        self.free.clear();
        self.cost = 0;
        let buffers = self.buffers.iter_mut().enumerate();
        for (index, buffer) in buffers.filter(|(index, _)| !self.literals.contains(index)) {
            if live[index] {
                self.cost += buffer.len() + BUFFER_OVERHEAD;
            } else {
                *buffer = Vec::new();
                self.free.push(index);
            }
        }
        // Waiting for as many new bytes as were just read keeps the cost of collecting linear.
        let needed = self.cost + bytes;
        self.collect_at =
            (2 * needed + root_bytes + live.len() + (1 << 20)).min(limits::STRING_BYTES);
        if needed > limits::STRING_BYTES { Err(Trap::OutOfMemory) } else { Ok(()) }
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> u64 {
        let length = bytes.len();
        let buffer = self.free.pop().unwrap_or(self.buffers.len());
        self.buffers.resize_with(self.buffers.len().max(buffer + 1), Vec::new);
        self.buffers[buffer] = bytes;
        self.cost += length + BUFFER_OVERHEAD;
        handle(buffer, length)
    }

    fn can_grow(&self, string: u64) -> bool {
        !self.literals.contains(&buffer_of(string))
            && self.get(string).len() == self.buffers[buffer_of(string)].len()
    }

    /// The bytes that `concatenate` will add.
    pub fn growth(&self, left: u64, right: u64) -> usize {
        self.get(right).len() + if self.can_grow(left) { 0 } else { self.get(left).len() }
    }

    /// 3.7:3
    pub fn concatenate(&mut self, left: u64, right: u64) -> u64 {
        if !self.can_grow(left) {
            return self.add([self.get(left), self.get(right)].concat());
        }
        let (buffer, length) = (buffer_of(left), self.get(right).len());
        match self.buffers.get_disjoint_mut([buffer, buffer_of(right)]) {
            Ok([left, right]) => left.extend_from_slice(&right[..length]),
            Err(_) => self.buffers[buffer].extend_from_within(..length),
        }
        self.cost += length;
        handle(buffer, self.buffers[buffer].len())
    }
}
