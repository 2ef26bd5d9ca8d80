//! Internal to llspv.
