"""The peer: one slider and one number, on stock settings."""

import streamlit as st

st.metric("Value", st.slider("Value", 0, 1000, 500))
