export const banks = {
  usualBank: (_, type) => ({ pointer: "Address", scalar: "Data" })[type.kind],
  mappers: {
    G_PTR_ADD: () => ({ banks: { 2: "Address" } }),
  },
};
