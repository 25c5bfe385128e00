class LLVMType;
