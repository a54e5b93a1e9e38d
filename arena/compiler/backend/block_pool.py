"""Memory for sequences and arrays: reference-counted blocks that are recycled through free lists.

A block is an ordinary `MemInfo` of Numba's runtime, so any code can release it. Its `dtor_info` holds its
size class. A kernel that allocates blocks is linked with `REFERENCE_COUNTING`, which recycles them and is
not atomic. Both are safe because a kernel holds the GIL.
"""

from llvmlite import ir
from numba.core import cgutils

ALLOCATE_SYMBOL = "arena_allocate_block"
DESTRUCTOR, DATA, SIZE = 1, 3, 4
"""The word offsets of fields in a `MemInfo`."""

WORD = ir.IntType(64)
WORD_POINTER = WORD.as_pointer()

# Size class k holds 2**k words. A block above class 13 is not recycled. A free block's first word links it.
_FREE_LISTS = "@arena_free_lists = linkonce_odr global [14 x ptr] zeroinitializer"

ALLOCATOR = f"""
{_FREE_LISTS}
declare ptr @NRT_MemInfo_alloc(i64)
declare i64 @llvm.ctlz.i64(i64, i1)

define linkonce_odr ptr @{ALLOCATE_SYMBOL}(i64 %word_count) noinline nounwind {{
  %last = add i64 %word_count, -1
  %is_empty = icmp eq i64 %word_count, 0
  %bounded = select i1 %is_empty, i64 0, i64 %last
  %padded = or i64 %bounded, 7
  %zero_count = call i64 @llvm.ctlz.i64(i64 %padded, i1 true)
  %class = sub i64 64, %zero_count
  %is_small = icmp ult i64 %class, 14
  br i1 %is_small, label %small, label %large
small:
  %head = getelementptr ptr, ptr @arena_free_lists, i64 %class
  %block = load ptr, ptr %head
  %is_exhausted = icmp eq ptr %block, null
  br i1 %is_exhausted, label %refill, label %reuse
reuse:
  %next = load ptr, ptr %block
  store ptr %next, ptr %head
  store i64 1, ptr %block
  ret ptr %block
refill:
  %byte_count = shl i64 8, %class
  %new_block = call ptr @NRT_MemInfo_alloc(i64 %byte_count)
  %has_failed = icmp eq ptr %new_block, null
  br i1 %has_failed, label %fail, label %tag
tag:
  %class_field = getelementptr i64, ptr %new_block, i64 2
  store i64 %class, ptr %class_field
  ret ptr %new_block
large:
  %is_possible = icmp ult i64 %class, 48
  br i1 %is_possible, label %allocate_large, label %fail
allocate_large:
  %large_byte_count = shl i64 %word_count, 3
  %large_block = call ptr @NRT_MemInfo_alloc(i64 %large_byte_count)
  ret ptr %large_block
fail:
  ret ptr null
}}
"""

ALLOCATE_ARRAY_SYMBOL = "arena_allocate_array"

# It has the signature of Numba's allocator of arrays, whose items need only the alignment of a word.
ARRAY_ALLOCATOR = f"""
declare ptr @{ALLOCATE_SYMBOL}(i64)

define linkonce_odr ptr @{ALLOCATE_ARRAY_SYMBOL}(i64 %byte_count, i32 %alignment) alwaysinline nounwind {{
  %padded = add i64 %byte_count, 7
  %word_count = lshr i64 %padded, 3
  %block = call ptr @{ALLOCATE_SYMBOL}(i64 %word_count)
  ret ptr %block
}}
"""

REFERENCE_COUNTING = f"""
{_FREE_LISTS}
declare void @NRT_MemInfo_call_dtor(ptr)

define void @NRT_incref(ptr %block) alwaysinline nounwind {{
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %increment
increment:
  %count = load i64, ptr %block
  %new_count = add i64 %count, 1
  store i64 %new_count, ptr %block
  br label %done
done:
  ret void
}}

define void @NRT_decref(ptr %block) alwaysinline nounwind {{
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %decrement
decrement:
  %count = load i64, ptr %block
  %new_count = add i64 %count, -1
  store i64 %new_count, ptr %block
  %is_unused = icmp eq i64 %new_count, 0
  br i1 %is_unused, label %release, label %done
release:
  call void @arena_release_block(ptr %block)
  br label %done
done:
  ret void
}}

define internal void @arena_release_block(ptr %block) noinline nounwind {{
  %class_field = getelementptr i64, ptr %block, i64 2
  %class = load i64, ptr %class_field
  %class_index = add i64 %class, -1
  %is_pooled = icmp ult i64 %class_index, 13
  br i1 %is_pooled, label %pooled, label %foreign
foreign:
  call void @NRT_MemInfo_call_dtor(ptr %block)
  ret void
pooled:
  %destructor_field = getelementptr i64, ptr %block, i64 {DESTRUCTOR}
  %destructor = load ptr, ptr %destructor_field
  %is_trivial = icmp eq ptr %destructor, null
  br i1 %is_trivial, label %recycle, label %destroy
destroy:
  %data_field = getelementptr i64, ptr %block, i64 {DATA}
  %data = load ptr, ptr %data_field
  %size_field = getelementptr i64, ptr %block, i64 {SIZE}
  %size = load i64, ptr %size_field
  call void %destructor(ptr %data, i64 %size, ptr null)
  store ptr null, ptr %destructor_field
  br label %recycle
recycle:
  %head = getelementptr ptr, ptr @arena_free_lists, i64 %class
  %next = load ptr, ptr %head
  store ptr %next, ptr %block
  store ptr %block, ptr %head
  ret void
}}
"""


def emit_word_address(builder: ir.IRBuilder, pointer: ir.Value, offset: int) -> ir.Value:
    """Emit the address of the word at `offset` from `pointer`."""
    return builder.gep(builder.bitcast(pointer, WORD_POINTER), [WORD(offset)])


def emit_allocation_call(builder: ir.IRBuilder, word_count: ir.Value) -> ir.Value:
    """Emit the allocation of a block with one reference. The result is null if memory is exhausted."""
    function_type = ir.FunctionType(cgutils.voidptr_t, [WORD])
    function = cgutils.get_or_insert_function(builder.module, function_type, ALLOCATE_SYMBOL)
    return builder.call(function, [word_count])


def emit_block_data(builder: ir.IRBuilder, block: ir.Value) -> ir.Value:
    """Emit the address of the first word that `block` holds."""
    return builder.inttoptr(builder.load(emit_word_address(builder, block, DATA)), WORD_POINTER)
