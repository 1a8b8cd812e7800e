//! How instructions read and write registers and memory.

use std::cell::Cell;

use super::Trap;
use crate::code::instruction::{Address, Binary, Reg};
use crate::typed::IntTy;

/// The registers that a frame can name. This many always follow the frame's first, so that naming
/// one needs no bounds check.
pub const WINDOW: usize = 1 << 16;

/// The registers of the current frame.
#[derive(Clone, Copy)]
pub struct Frame<'a>(&'a [Cell<u64>; WINDOW]);

impl Frame<'_> {
    #[inline(always)]
    pub fn at(registers: &[Cell<u64>], base: usize) -> Option<Frame<'_>> {
        registers.get(base..base + WINDOW)?.first_chunk().map(Frame)
    }

    #[inline(always)]
    pub fn get(self, register: Reg) -> u64 {
        self.0[usize::from(register.0)].get()
    }

    #[inline(always)]
    pub fn set(self, register: Reg, word: u64) {
        self.0[usize::from(register.0)].set(word);
    }

    /// Sets the destination to `op` of the two operands, unless that traps.
    #[inline(always)]
    pub fn checked(
        self,
        at: &Binary,
        op: impl FnOnce(u64, u64) -> Result<u64, Trap>,
    ) -> Result<(), Trap> {
        op(self.get(at.left), self.get(at.right)).map(|word| self.set(at.dst, word))
    }

    #[inline(always)]
    pub fn total(self, at: &Binary, op: impl FnOnce(u64, u64) -> u64) {
        self.set(at.dst, op(self.get(at.left), self.get(at.right)));
    }

    #[inline(always)]
    pub fn load(self, dst: Reg, ty: IntTy, at: &Address, memory: &[u8]) -> Result<(), Trap> {
        self.address(at).map(|address| self.set(dst, load(memory, address, ty)))
    }

    #[inline(always)]
    pub fn store(self, src: Reg, ty: IntTy, at: &Address, memory: &mut [u8]) -> Result<(), Trap> {
        self.address(at).map(|address| store(memory, address, ty, self.get(src)))
    }

    /// 8.2:1. A negative index is a very large word.
    #[inline(always)]
    pub fn address(self, at: &Address) -> Result<usize, Trap> {
        let base = self.get(at.base);
        let mut address = base as u32 + at.offset;
        for (dimension, extra) in [base >> 32, 0].into_iter().enumerate().take(at.rank as usize) {
            let index = self.get(at.indices[dimension]);
            if index >= u64::from(at.lengths[dimension]) + extra {
                return Err(Trap::IndexOutOfBounds);
            }
            address += index as u32 * at.strides[dimension];
        }
        Ok(address as usize)
    }
}

#[inline(always)]
fn read<const SIZE: usize>(memory: &[u8], address: usize) -> [u8; SIZE] {
    memory[address..address + SIZE].try_into().expect("the range has that size")
}

#[inline(always)]
fn write<const SIZE: usize>(memory: &mut [u8], address: usize, bytes: [u8; SIZE]) {
    memory[address..address + SIZE].copy_from_slice(&bytes);
}

/// The word of the value that memory holds as a `ty`.
#[inline(always)]
pub fn load(memory: &[u8], address: usize, ty: IntTy) -> u64 {
    ty.wrap(match ty.bits() {
        8 => u64::from(memory[address]),
        16 => u64::from(u16::from_le_bytes(read(memory, address))),
        32 => u64::from(u32::from_le_bytes(read(memory, address))),
        _ => u64::from_le_bytes(read(memory, address)),
    })
}

#[inline(always)]
fn store(memory: &mut [u8], address: usize, ty: IntTy, word: u64) {
    match ty.bits() {
        8 => memory[address] = word as u8,
        16 => write(memory, address, (word as u16).to_le_bytes()),
        32 => write(memory, address, (word as u32).to_le_bytes()),
        _ => write(memory, address, word.to_le_bytes()),
    }
}
