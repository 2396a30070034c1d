"""What figures draw: chosen blocks thread by thread, and the whole launch in outline."""
