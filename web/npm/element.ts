// The package's "optplay/element": importing it defines <opt-play>.

import { defineElement } from "../embed/element";

defineElement({ loadView: () => import("../embed/view"), excuse: "the rest of its script did not load." });
