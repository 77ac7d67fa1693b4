"""An image verifier on an emulated Cortex-M, which can be made to skip one instruction."""

import struct
from dataclasses import dataclass
from pathlib import Path

import capstone
import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const as arm

from eccgen.toolchain.build import run_compiler
from eccgen.toolchain.unicorn import watchdog

CODE, SLOT, KEY, RAM = 0x1_0000, 0x10_0000, 0x20_0000, 0x4000_0000
CODE_BYTES, SLOT_BYTES, RAM_BYTES = 0x2_0000, 0x2000, 0x2000
RETURN, RESULT = CODE + CODE_BYTES - 4, RAM + RAM_BYTES - 192
LATER, STORAGE, MEDIUM = SLOT + SLOT_BYTES, KEY + 0xF00, RAM + RAM_BYTES - 12
NOPS = {2: bytes.fromhex("00bf"), 4: bytes.fromhex("aff30080")}


@dataclass(frozen=True)
class Moment:
    """The machine as it enters a basic block."""

    address: int
    size: int
    registers: object
    ram: bytes


class Device:
    def __init__(self, build, layout, public_key, watched=lambda name: False, suffix=""):
        """`watched` chooses, by name, the functions whose instructions can be skipped.

        With a layout such as "stored_mcuboot", `public_key` may be several, end to end.
        """
        entry, program = f"lib_verify_{layout}_image{suffix}", build.folder / "device.elf"
        self.is_stored, self.by_signers, self.count = (
            "stored" in layout,
            bool(suffix),
            len(public_key) // build.target.public_key_bytes,
        )
        slot = [Path(__file__).with_name("slot.c"), "-Wl,-u,read_slot"] * self.is_stored
        flags = f"-Wl,-Ttext={CODE:#x},-e,{entry}"
        run_compiler(build.toolchain, *build.objects, *slot, *build.toolchain.link_flags, flags, "-o", program)
        self.engine = engine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        engine.ctl_set_cpu_model(getattr(arm, "UC_CPU_ARM_" + build.target.cpu.name.upper().replace("-", "_")))
        engine.mem_map(0, CODE + CODE_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        engine.mem_map(SLOT, 2 * SLOT_BYTES, unicorn.UC_PROT_READ)
        engine.mem_map(KEY, 0x1000, unicorn.UC_PROT_READ)
        engine.mem_map(RAM, RAM_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        engine.mem_write(KEY, public_key)
        with program.open("rb") as file:
            elf = ELFFile(file)
            for section in elf.iter_sections():
                if section.name.startswith((".text", ".rodata")):
                    engine.mem_write(section["sh_addr"], section.data())
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            self.functions = {
                s.name: range(s["st_value"] & ~1, (s["st_value"] & ~1) + s["st_size"])
                for s in symbols
                if s["st_info"]["type"] == "STT_FUNC"
            }
        self.entry, self.on_block = self.functions[entry].start, None
        for span in (span for name, span in self.functions.items() if watched(name)):
            engine.hook_add(unicorn.UC_HOOK_BLOCK, self._enter_block, begin=span.start, end=span.stop - 1)

    def verify(self, image, later=None, revoked=0):
        """The verdict. RAM keeps what earlier calls left, as it does over a reset.

        Storage shows `later` the second time.
        """
        self.engine.mem_write(SLOT, image.ljust(SLOT_BYTES, b"\xff"))
        values = {"r0": RESULT, "r1": SLOT, "r2": SLOT_BYTES, "r3": KEY, "sp": RESULT - 8, "lr": RETURN | 1}
        if self.is_stored:
            self.engine.mem_write(LATER, (later or image).ljust(SLOT_BYTES, b"\xff"))
            self.engine.mem_write(MEDIUM, struct.pack("<3I", SLOT, LATER, 0))
            self.engine.mem_write(
                STORAGE, struct.pack("<3I", self.functions["read_slot"].start | 1, MEDIUM, SLOT_BYTES)
            )
            self.engine.mem_write(RESULT - 8, struct.pack("<I", revoked))
            values |= {"r1": STORAGE, "r2": revoked if self.by_signers else KEY, "r3": self.count}
        for name, value in values.items():
            self.engine.reg_write(getattr(arm, f"UC_ARM_REG_{name.upper()}"), value)
        return self._run(self.entry)

    def result(self, words):
        return struct.unpack(f"<{words}I", self.engine.mem_read(RESULT, 4 * words))

    def payload(self):
        start, length = self.result(2)
        return bytes(self.engine.mem_read(start + SLOT * self.is_stored, length))

    def verdicts_with_one_skip(self, image, most_visits, **storage):
        """Each instruction that runs in a watched function, with the verdict when it is skipped that once."""
        moments, engine = [], self.engine
        self.on_block = lambda address, size: moments.append(
            Moment(address, size, engine.context_save(), bytes(engine.mem_read(RAM, RAM_BYTES)))
        )
        self.verify(image, **storage)
        self.on_block = None
        disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
        for address in dict.fromkeys(moment.address for moment in moments):
            visits = [moment for moment in moments if moment.address == address]
            kept = visits if len(visits) <= most_visits else visits[: most_visits // 2] + visits[-most_visits // 2 :]
            code = bytes(engine.mem_read(address, visits[0].size))
            name = next(name for name, span in self.functions.items() if address in span)
            for at, size, mnemonic, operands in disassembler.disasm_lite(code, address):
                for moment in kept:
                    yield f"{name}: {mnemonic} {operands}", self._skip(moment, at, size)

    def _skip(self, moment, at, size):
        """A NOP stands in for one pass through the block, which keeps an IT block's state right."""
        engine, entered = self.engine, []
        engine.context_restore(moment.registers)
        engine.mem_write(RAM, moment.ram)
        original = bytes(engine.mem_read(at, size))
        self._patch(at, NOPS[size])
        self.on_block = lambda address, _: (entered.append(address), len(entered) > 1 and engine.emu_stop())
        verdict = self._run(moment.address)
        self.on_block = None
        self._patch(at, original)
        return self._run(entered[1]) if len(entered) > 1 else verdict

    def _patch(self, at, code):
        self.engine.mem_write(at, code)
        self.engine.ctl_remove_cache(at, at + len(code))

    def _enter_block(self, _engine, address, size, _):
        if self.on_block:
            self.on_block(address, size)

    def _run(self, address):
        """r0 on return, or "crashed", or "hung"."""
        try:
            with watchdog(self.patience, self.engine.emu_stop):
                self.engine.emu_start(address | 1, RETURN)
        except unicorn.UcError:
            return "crashed"
        has_returned = self.engine.reg_read(arm.UC_ARM_REG_PC) == RETURN
        return self.engine.reg_read(arm.UC_ARM_REG_R0) if has_returned else "hung"

    patience = 60
