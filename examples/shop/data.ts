export interface Product {
  id: string;
  name: string;
  category: string;
  priceCents: number;
  description: string;
}

export interface Order {
  id: string;
  status: "placed" | "shipped" | "cancelled";
  items: { productId: string; quantity: number }[];
  totalCents: number;
  customerEmail: string;
}

const RANGE: Record<string, [name: string, priceCents: number, description: string][]> = {
  kitchen: [
    ["Enamel mug", 1200, "Holds 350 ml and survives a campfire."],
    ["Stoneware mug", 1600, "Heavy, glazed in moss green."],
    ["Stovetop kettle", 4500, "Whistles at 1.5 litres."],
    ["Bread knife", 3200, "A serrated blade of 23 cm."],
  ],
  garden: [
    ["Hand trowel", 1400, "Forged steel with an ash handle."],
    ["Watering can", 2900, "Galvanised, 9 litres."],
    ["Bypass secateurs", 3800, "Cuts stems up to 20 mm."],
    ["Seed tray", 600, "Forty cells, reusable."],
  ],
  office: [
    ["Dotted notebook", 1100, "A5, 192 pages, lies flat."],
    ["Fountain pen", 5400, "A fine steel nib, with converter."],
    ["Desk lamp", 7900, "Dimmable, with a warm light."],
    ["Paper knife", 1800, "Solid brass."],
  ],
};

export const PRODUCTS: Product[] = Object.entries(RANGE)
  .flatMap(([category, products]) =>
    products.map(([name, priceCents, description]) => ({ name, category, priceCents, description })),
  )
  .map((product, index) => ({ id: `p-${101 + index}`, ...product }));

/** One that can still be cancelled, and one that cannot. */
export const firstOrders = (): Order[] => [
  {
    id: "o-1001",
    status: "placed",
    items: [{ productId: "p-101", quantity: 2 }],
    totalCents: 2400,
    customerEmail: "first@example.com",
  },
  {
    id: "o-1002",
    status: "shipped",
    items: [{ productId: "p-111", quantity: 1 }],
    totalCents: 7900,
    customerEmail: "second@example.com",
  },
];
